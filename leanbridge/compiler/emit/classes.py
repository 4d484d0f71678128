"""How emitted code names the classes that a data type may need."""

from leanbridge.compiler.ir.code import Code, apply, cat
from leanbridge.compiler.ir.terms import Type
from leanbridge.compiler.planning.datatypes import EQUALITY, HASH, REPR, DataTypes


def class_name(cls: str) -> str:
    return cls if cls in (EQUALITY, HASH, REPR) else f"LeanBridge.{cls}"


def assumption(types: DataTypes, cls: str, type: Type) -> Code:
    """The instance for a type variable; for a family such as `β a`, at every index."""
    shape = types[type].shape
    indices = {
        a.variable.name: Code(f"index{i}") for i, a in enumerate(shape.args) if a.role == "data"
    }
    bound = [
        cat("(", indices[v.name], " : ", v.type.code, ") → ")
        for v in shape.variables
        if v.name in indices
    ]
    general = cat(*bound, apply(class_name(cls), shape.code)).substitute(indices)
    return shape.at(type.args).code(general)
