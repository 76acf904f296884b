<?xml version='1.0' encoding='utf-8'?>
<testsuites>
  <testsuite name="heads-up" tests="11" failures="3" errors="0" skipped="2">
    <testcase classname="heads-up.run" name="verdict">
      <failure message="fail: 1 finding(s), under hupc.4-play" />
    </testcase>
    <testcase classname="heads-up.rounds" name="round 1: The kicker decides">
      <failure message="seat 1's one pair, aces, king kicker beats seat 2's one pair, aces, queen kicker: expected to see the pot go to seat 1, saw the pot go to seat 2 (camera and keypad)" />
      <system-out>[[ATTACHMENT|frames/finding-0001.jpg]]</system-out>
    </testcase>
    <testcase classname="heads-up.clauses" name="hupc.1: A designated table" />
    <testcase classname="heads-up.clauses" name="hupc.2: A dealer and two players" />
    <testcase classname="heads-up.clauses" name="hupc.3: Equal wagers within the limit, and equal chips" />
    <testcase classname="heads-up.clauses" name="hupc.4-play: No-limit hold'em: cards, betting, the winner and the pot">
      <failure message="failed in 1 round(s)" />
    </testcase>
    <testcase classname="heads-up.clauses" name="hupc.4-blinds: The blinds double every 15 minutes" />
    <testcase classname="heads-up.clauses" name="hupc.5: Who may challenge, when, and at what cost">
      <skipped message="not-exercised. Needs a challenge, and a record of who had looked." />
    </testcase>
    <testcase classname="heads-up.clauses" name="hupc.6: The cube shows the number of increases">
      <skipped message="not-exercised. Needs an accepted challenge." />
    </testcase>
    <testcase classname="heads-up.clauses" name="hupc.7: The end of the game, and the prize" />
    <testcase classname="heads-up.clauses" name="hupc.8: The winner stays or leaves" />
  </testsuite>
</testsuites>