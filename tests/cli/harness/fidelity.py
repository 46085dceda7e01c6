"""Compares two files in everything but where their bytes are stored."""
from hashlib import sha256
from typing import Any

from .reader import Gltf, Json, extension

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")


def without(item: Json, *keys: str) -> Json:
    return {key: value for key, value in item.items() if key not in keys}


def resolved_span(gltf: Gltf, span: Json) -> Json:
    # The plain form of a compressed view need not be stored at all.
    stored = "uri" in gltf["buffers"][span["buffer"]] or span["buffer"] in gltf.loaded_buffers
    return without(span, "buffer", "byteOffset") | {"bytes": sha256(gltf.span(span)).hexdigest() if stored else None}


def resolved_view(gltf: Gltf, view: Json) -> Json:
    streams = {name: resolved_span(gltf, stream) for name in MESHOPT if (stream := extension(view, name))}
    return resolved_span(gltf, view) | ({"extensions": view["extensions"] | streams} if streams else {})


def resolved_media(gltf: Gltf, item: Json) -> Json:
    """An image or a sound needs a mimeType in a view, and none in a file."""
    return without(item, "uri", "bufferView", "mimeType") | {"bytes": sha256(gltf.content(item)).hexdigest()}


def contents(gltf: Gltf) -> Json:
    """The JSON with a digest in place of each reference to bytes. Views that only hold a file are left out."""
    audio = extension(gltf.json, "KHR_audio_emitter").get("audio", [])
    media_views = {item.get("bufferView") for item in gltf["images"] + audio}
    views = {index: resolved_view(gltf, view) for index, view in enumerate(gltf["bufferViews"])}

    def resolved(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: resolved(member, name) for name, member in value.items()}
        if isinstance(value, list):
            return [resolved(element) for element in value]
        return views.get(value, value) if key == "bufferView" else value

    result = resolved(without(gltf.json, "nodes")) | {
        "nodes": gltf["nodes"],
        "buffers": [rest for buffer in gltf["buffers"] if (rest := without(buffer, "uri", "byteLength"))],
        "bufferViews": [view for index, view in views.items() if index not in media_views],
        "images": [resolved_media(gltf, image) for image in gltf["images"]]}
    if audio:
        result["extensions"]["KHR_audio_emitter"]["audio"] = [resolved_media(gltf, item) for item in audio]
    return result


def unequal(a: Any, b: Any, place: str) -> list[str]:
    if isinstance(a, list) and isinstance(b, list):
        a, b = dict(enumerate(a)), dict(enumerate(b))
    if not (isinstance(a, dict) and isinstance(b, dict)):
        return [place]
    return [found for key in a | b if a.get(key, ...) != b.get(key, ...)
            for found in unequal(a.get(key), b.get(key), f"{place}/{key}")]


def differences(before: Gltf, after: Gltf) -> list[str]:
    """A JSON pointer for each value or block of bytes that was changed, added or lost."""
    retyped = [f"/images/{index}/mimeType" for index, (old, new) in enumerate(zip(before["images"], after["images"]))
               if "mimeType" in old and old["mimeType"] != new.get("mimeType")]
    return unequal(contents(before), contents(after), "") + retyped
