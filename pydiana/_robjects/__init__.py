"""The mapping between R's objects and ours, for live R and for .rds files alike."""

from pydiana._robjects.objects import Convertible, any_tree, as_tree, decode_object, encode_object

__all__ = ["Convertible", "any_tree", "as_tree", "decode_object", "encode_object"]
