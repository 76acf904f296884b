<?xml version='1.0' encoding='utf-8'?>
<testsuites>
  <testsuite name="surrender-deluxe" tests="14" failures="3" errors="0" skipped="2">
    <testcase classname="surrender-deluxe.run" name="verdict">
      <failure message="fail: 1 finding(s), under deluxe.split" />
    </testcase>
    <testcase classname="surrender-deluxe.rounds" name="round 1: split eights, with a power cut" />
    <testcase classname="surrender-deluxe.rounds" name="round 2: insured in vain">
      <failure message="bet 0.50, TS 9H (19) against AD: the hand is not a pair, expected no split, shown split lit for a moment" />
      <system-out>[[ATTACHMENT|frames/finding-0001.jpg]]</system-out>
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.shoe: Eight standard decks" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.deal: Two cards each, in order from the shoe" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.dealer: The dealer draws to 16 and stands on 17" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.natural: Naturals">
      <skipped message="not-exercised. Needs a natural on either side." />
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.payout: Payouts and the credit ledger" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.display: Banner, totals, win meter and help" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.insurance: Insurance" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.double: Double down" />
    <testcase classname="surrender-deluxe.clauses" name="deluxe.split: Split">
      <failure message="failed in 1 round(s)" />
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.surrender: Surrender">
      <skipped message="not-exercised. Needs a surrender taken." />
    </testcase>
    <testcase classname="surrender-deluxe.clauses" name="deluxe.restore: An interrupted round comes back, and is paid once" />
  </testsuite>
</testsuites>