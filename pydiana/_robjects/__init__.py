"""The mapping between R's objects and ours, for live R and for .rds files alike."""

from pydiana._robjects.objects import Convertible, decode_object, encode_object

__all__ = ["Convertible", "decode_object", "encode_object"]
