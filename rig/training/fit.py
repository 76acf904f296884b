"""The training loop: seeded, and resumable from its last checkpoint."""

import json
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from rig.training.batches import batches
from rig.training.network import Network
from rig.training.recipe import Schedule

CHECKPOINT_EVERY = 200


class Muon:
    """Momentum with orthogonalised steps, which gets about twice as far as AdamW in a short run.

    torch's own Muon takes no convolution kernels, and works in bfloat16, which most CPUs emulate.
    """

    def __init__(self, weights: list[Tensor]) -> None:
        self.weights = weights
        self.momenta = [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, momentum in zip(self.weights, self.momenta, strict=True):
            if weight.grad is None:
                continue
            momentum.lerp_(weight.grad, 0.07)
            step = weight.grad.lerp(momentum, 0.93).reshape(len(weight), -1)
            step = step / (step.norm() + 1e-9)
            for _ in range(5):
                gram = step @ step.T
                step = step.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), step, beta=3.4445)
            weight.mul_(1 - rate * 0.03).sub_(step.view(weight.shape), alpha=rate)


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _rate(step: int, schedule: Schedule) -> float:
    done = step / schedule.steps
    return schedule.learning_rate * min(1.0, (step + 1) / min(100, schedule.steps / 10), (1.005 - done) / 0.7)


def fit(
    network: Network,
    shards: list[Path],
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    progress: Callable[[int, dict[str, float]], None],
    until: int | None = None,
) -> list[dict[str, float]]:
    """Train in place, on a GPU if there is one. Returns the mean losses at each checkpoint."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.backends.cudnn.benchmark = True
    network.to(device).train()
    for module in network.modules():
        if isinstance(module, torch.nn.Conv2d):
            module.weight.data = module.weight.data.contiguous(memory_format=torch.channels_last)
    # Output layers are narrow and have a meaningful scale, so they stay with AdamW.
    hidden = {
        name: p
        for name, p in network.named_parameters()
        if p.ndim > 1 and min(p.shape[:2]) >= 16 and "head" not in name
    }
    muon = Muon(list(hidden.values()))
    adam = torch.optim.AdamW([p for name, p in network.named_parameters() if name not in hidden], weight_decay=0)
    start, history = 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        adam.load_state_dict(saved["adam"])
        start, history, muon.momenta = saved["step"], json.loads(saved["history"]), saved["muon"]
    stream = batches(shards, network.columns, schedule.batch, seed, start, device)
    recent: list[Tensor] = []
    every = max(1, min(CHECKPOINT_EVERY, schedule.steps // 10))
    last = schedule.steps if until is None else min(until, schedule.steps)
    for step, batch in zip(range(start, last), stream, strict=False):
        torch.manual_seed(seed * 1_000_003 + step)
        with torch.autocast(device.type, torch.bfloat16, enabled=network.half_precision and _has_bfloat16(device)):
            terms = network.losses(*batch)
        network.zero_grad()
        losses = torch.stack(list(terms.values()))
        torch.autograd.backward(losses.sum())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10.0)
        rate = _rate(step, schedule)
        adam.param_groups[0]["lr"] = rate / 4
        adam.step()
        muon.step(rate)
        recent.append(losses.detach())
        if (step + 1) % every == 0 or step + 1 == last:
            means = dict(zip(terms, torch.stack(recent).mean(dim=0).tolist(), strict=True))
            history.append({"step": step + 1, **means})
            recent.clear()
            state = {"network": network.state_dict(), "adam": adam.state_dict(), "muon": muon.momenta}
            torch.save(state | {"step": step + 1, "history": json.dumps(history)}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            progress(step + 1, means)
    network.cpu().eval()
    return history
