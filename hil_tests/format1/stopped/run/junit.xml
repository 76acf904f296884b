<?xml version='1.0' encoding='utf-8'?>
<testsuites>
  <testsuite name="sd-blackjack" tests="16" failures="0" errors="0" skipped="9">
    <testcase classname="sd-blackjack.run" name="verdict" />
    <testcase classname="sd-blackjack.rounds" name="round 1: a win" />
    <testcase classname="sd-blackjack.clauses" name="sd.1: Nothing interferes with the generator">
      <skipped message="not-observable. Needs 30 unstacked rounds at varied bets; only statistics can speak, since the software cannot be seen." />
    </testcase>
    <testcase classname="sd-blackjack.clauses" name="sd.2: One standard deck" />
    <testcase classname="sd-blackjack.clauses" name="sd.3-shuffle: A fresh random shuffle each round">
      <skipped message="not-exercised. Needs 260 unstacked rounds, or a deck dump given to `rig randomness`." />
    </testcase>
    <testcase classname="sd-blackjack.clauses" name="sd.3-frozen: Cards come in order from a frozen deck" />
    <testcase classname="sd-blackjack.clauses" name="sd.3-memory: The deck survives a power cut">
      <skipped message="not-exercised. Needs a script with a power cut, and a `power` channel." />
    </testcase>
    <testcase classname="sd-blackjack.clauses" name="sd.4: Card values, totals, payouts and the credit ledger" />
    <testcase classname="sd-blackjack.clauses" name="sd.5: A natural ends play at once; no insurance">
      <skipped message="not-exercised. Needs a natural on either side." />
    </testcase>
    <testcase classname="sd-blackjack.clauses" name="sd.6-draw: The dealer draws to 16" />
    <testcase classname="sd-blackjack.clauses" name="sd.6-push: A push returns the bet">
      <skipped message="not-exercised. Needs a push." />
    </testcase>
    <testcase classname="sd-blackjack.clauses" name="sd.7-double: Double down">
      <skipped message="not-exercised. Needs a double on offer." />
    </testcase>
    <testcase classname="sd-blackjack.clauses" name="sd.7-split: Split">
      <skipped message="not-exercised. Needs a split on offer." />
    </testcase>
    <testcase classname="sd-blackjack.clauses" name="sd.7-surrender: Surrender">
      <skipped message="not-exercised. Needs a surrender taken." />
    </testcase>
    <testcase classname="sd-blackjack.clauses" name="sd.8: The help screen explains each option">
      <skipped message="not-exercised. Needs a script with a `help` step; a person then signs the wording off." />
    </testcase>
    <testcase classname="sd-blackjack.clauses" name="sd.9: The winning combination and the credits won are shown" />
  </testsuite>
</testsuites>