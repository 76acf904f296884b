<?xml version='1.0' encoding='utf-8'?>
<testsuites>
  <testsuite name="surrender-deluxe" tests="14" failures="3" errors="0" skipped="5">
    <testcase classname="surrender-deluxe.run" name="verdict">
      <failure message="fail: 1 finding(s), under deluxe.double" />
    </testcase>
    <testcase classname="surrender-deluxe.rounds" name="round 1: a win" />
    <testcase classname="surrender-deluxe.rounds" name="round 2: a double that is not offered">
      <failure message="bet 0.50, 6S 5H (11) against 9D, expected double on offer, shown double unlit; not tested: the script's double did not fit what was lit; the strategy played on" />
      <system-out>[[ATTACHMENT|frames/finding-0001.jpg]]</system-out>
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.shoe: No joker, and no more copies of a card than the shoe holds" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.deal: The deal and the player's decisions, with cards in order from the shoe" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.dealer: The dealer draws to 16 and stands on 17" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.natural: Naturals">
      <skipped message="not-exercised. Needs a natural on either side." />
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.payout: Payouts and the credit ledger" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.display: Banner, totals, win meter and help" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.insurance: Insurance">
      <skipped message="not-exercised. Needs insurance that is taken, and not only offered." />
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.double: Double down">
      <failure message="failed in 1 round(s)" />
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.split: Split">
      <skipped message="not-exercised. Needs a split that is taken, and not only offered." />
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.surrender: Surrender">
      <skipped message="not-exercised. Needs a surrender that is taken, and not only offered." />
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.restore: An interrupted round comes back, and is paid once">
      <skipped message="not-exercised. Needs a script with a power cut or a disconnection." />
    </testcase>
  </testsuite>
</testsuites>