"""Lists of questions and answers on one subject each, sampled from a small language model.

They are clumsy and often untrue, which does no harm: only their likeness is taught. They bring
words and turns of phrase that the other training texts lack.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from samesense.adapt.encoder.optimising import device, digest, reduced_precision
from samesense.atomic import atomic_file
from samesense.progress import task
from samesense.text.normalise import normalise

LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M"
_REVISION = "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"

_LISTS_AT_ONCE, _TOKENS, _LIKELIEST = 128, 56, 60
_FEWEST_WORDS, _MOST_WORDS = 4, 24


def continued(heading: str, items: Sequence[str], work: Path) -> list[list[str]]:
    """For each item, those that the model lists after it. Finished batches are kept in `work`."""
    prompts = [f"{heading}\n- {item}\n-" for item in items]
    lists = []
    with task("Sampling lists", len(prompts), "lists") as advance:
        for start in range(0, len(prompts), _LISTS_AT_ONCE):
            some = prompts[start : start + _LISTS_AT_ONCE]
            name = digest(LANGUAGE_MODEL, start, some)
            kept = work / f"lists-{name}.json"
            if not kept.exists():
                written = _sampled(some, seed=int(name[:8], 16))
                with atomic_file(kept) as stream:
                    stream.write(json.dumps(written).encode())
            lists += [whole_items(text) for text in json.loads(kept.read_bytes())]
            advance(len(some))
    return lists


def whole_items(written: str) -> list[str]:
    """The distinct sentences of a list, without the last line, which was cut short."""
    lines = (normalise(line.lstrip("- ")) for line in written.split("\n")[:-1])
    sentences = (each for line in lines for each in re.split(r"(?<=[a-z][.?!]) (?=[A-Z])", line))
    return [s for s in dict.fromkeys(sentences) if _FEWEST_WORDS <= len(s.split()) <= _MOST_WORDS]


@cache
def _language_model() -> tuple[Any, Any]:
    tokenizer = AutoTokenizer.from_pretrained(
        LANGUAGE_MODEL, revision=_REVISION, padding_side="left"
    )
    tokenizer.pad_token = tokenizer.eos_token
    with reduced_precision():
        precision = torch.bfloat16 if torch.is_autocast_enabled(device().type) else torch.float32
    model: Any = AutoModelForCausalLM.from_pretrained(
        LANGUAGE_MODEL, revision=_REVISION, dtype=precision
    )
    return tokenizer, model.to(device())


@torch.inference_mode()
def _sampled(prompts: Sequence[str], seed: int) -> list[str]:
    """Unlike `generate`, this draws among the likeliest tokens alone, which is a third faster."""
    tokenizer, model = _language_model()
    torch.manual_seed(seed)
    line_break, dash = (tokenizer.encode(text)[0] for text in ("\n", "-"))
    ending = [n for piece, n in tokenizer.get_vocab().items() if "Ċ" in piece]
    endings = torch.tensor([*ending, tokenizer.eos_token_id], device=device())
    inputs = tokenizer(list(prompts), return_tensors="pt", padding=True).to(device())
    ids, mask, written = inputs["input_ids"], inputs["attention_mask"], []
    past = DynamicCache()
    for _ in range(_TOKENS):
        positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -ids.shape[1] :]
        output = model(
            ids, attention_mask=mask, position_ids=positions, logits_to_keep=1, cache=past
        )
        likeliest = output.logits[:, -1].float().topk(_LIKELIEST)
        drawn = likeliest.indices.gather(1, likeliest.values.softmax(-1).multinomial(1))
        # Left alone, the model soon ends the list and wanders into prose.
        drawn[torch.isin(drawn, endings)] = line_break
        drawn[ids[:, -1:] == line_break] = dash
        ids, mask = drawn, torch.cat([mask, torch.ones_like(drawn)], dim=1)
        written.append(drawn)
    texts: list[str] = tokenizer.batch_decode(torch.cat(written, dim=1))
    return texts
