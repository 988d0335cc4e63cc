"""Runs in a Python that has sentence-transformers, and answers `benchmarks.models` line by line."""

import json
import sys
import time

__all__ = ["main"]


def main() -> None:
    """Answer each [role, calls] on stdin with the outputs, and the processor time taken."""
    import torch
    from sentence_transformers import CrossEncoder, SentenceTransformer

    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    encoder = SentenceTransformer(sys.argv[1], device="cpu").float()
    judge = CrossEncoder(sys.argv[2], device="cpu", model_kwargs={"dtype": torch.float32})
    labels = {label.lower(): int(i) for i, label in judge.model.config.id2label.items()}
    order = [labels[label] for label in ("entailment", "neutral", "contradiction")]

    def run(role: str, a: list[str], b: list[str]) -> list[list[float]]:
        if role == "encoder":
            return encoder.encode(a + b, normalize_embeddings=True).tolist()
        pairs = list(zip(a + b, b + a, strict=True))
        return judge.predict(pairs, apply_softmax=True)[:, order].tolist()

    for line in sys.stdin:
        role, calls = json.loads(line)
        start = time.process_time()
        outputs = [row for a, b in calls for row in run(role, a, b)]
        print(json.dumps([outputs, time.process_time() - start]), flush=True)


if __name__ == "__main__":
    main()
