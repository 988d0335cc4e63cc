"""all-MiniLM-L6-v2 on ONNX Runtime, in fp32: the transformer that we measure against."""

from spacy_structsim.models.encoder import OnnxEncoder

__all__ = ["MiniLM"]


class MiniLM(OnnxEncoder):
    """On one core. It is downloaded from the Hugging Face Hub on first use."""

    def __init__(self) -> None:
        super().__init__("Xenova/all-MiniLM-L6-v2", threads=1)
