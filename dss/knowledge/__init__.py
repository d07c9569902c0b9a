"""YAML to an immutable, validated knowledge base."""

from dss.knowledge.base import KnowledgeBase, load_rules
from dss.knowledge.blocks import UNDETERMINED, Block

__all__ = ["UNDETERMINED", "Block", "KnowledgeBase", "load_rules"]
