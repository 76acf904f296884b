"""What stood in the way of a draft, put as questions."""

from collections.abc import Mapping, Sequence
from typing import Any

from rig.cabinet.buttons import DEAL
from rig.learn.proof import LEAST_ROUNDS, Proof
from rig.learn.questions import Question
from rig.learn.recording import Recording
from rig.pixels import Image
from rig.record.folder import decode, frame_bytes


def missing_button(settings: Mapping[str, Any], recording: Recording) -> Question | None:
    """Returns a question if no round could be played with the draft's buttons."""
    primer = recording.primer
    needed = [DEAL, *primer.required_actions]
    if primer.slots and "channel" not in settings["buttons"].get(DEAL, {}):
        # A hold that shows nothing is never seen to work, and a run touches the card unless it is told otherwise.
        needed = [name for name in needed if name not in primer.slots.marks]
    for name in needed:
        if name not in settings["buttons"]:
            screen = recording.rounds()[-1].scenes[0].snapshot.screen
            return Question(f"No press was seen to {name}. Which button does?", screen, f"buttons.{name}")
    return None


def _stall(proof: Proof, screen: Image) -> Question:
    if frames := sorted((proof.folder / "frames").glob("0*")):
        screen = decode(frames[-1].read_bytes())
    return Question(f"The profile stalled here: {proof.result.rig_error}. What does the machine need?", screen)


def _obstacles(proof: Proof) -> list[Question]:
    """One for each key of the profile."""
    questions = {}
    for round in proof.result.round_list:
        for obstacle in round.obstacles:
            if obstacle.frame:
                text = f"A round went unjudged: {obstacle.reason}. What does this picture show there?"
                picture = decode(frame_bytes(proof.folder, obstacle.frame))
                questions[obstacle.setting] = Question(text, picture, obstacle.setting)
    return list(questions.values())


def doubts(proofs: Sequence[Proof], screen: Image) -> list[Question]:
    """Takes all the proofs, and the screen as it was last seen."""
    begun = [proof for proof in proofs if proof.result.rounds.played or proof.stalled]
    if begun and begun[-1].stalled:
        return [_stall(begun[-1], screen)]
    if sum(proof.result.rounds.played for proof in begun) < LEAST_ROUNDS:
        return [Question("Learning ended before the profile could be tried. Can it have 25 rounds or more?", screen)]
    return _obstacles(begun[-1]) or [Question("Too few rounds were judged. Is the whole game in view?", screen)]
