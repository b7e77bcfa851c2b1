"""How a field's name is spelt as a key of JSON."""


def camel(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word.title() for word in others)
