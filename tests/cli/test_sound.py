"""scene-sound, against the formulas of KHR_audio_emitter and the levels in what it renders."""
import ctypes
import os
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from harness import Builder, Gltf, differences, khronos_errors, run_tool, turn
from harness.reader import extension
from harness.wav import decode_wav, encode_wav

AUDIO = "KHR_audio_emitter"
VORBIS, MP3 = 0x200060, 0x230082  # In libsndfile.
HIDDEN = {"KHR_node_visibility": {"visible": False}}


def tone(hertz=440, seconds=1.0, rate=24000):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


@pytest.fixture(autouse=True)
def beep(working_directory):
    Path("beep.wav").write_bytes(encode_wav(tone(), 24000))


def speaker(**members):
    scene = Builder()
    scene.node("speaker", **members)
    return scene


def add(scene, *options, audio="beep.wav"):
    return run_tool("scene-sound", "add", "--audio", audio, "--select", "speaker*", *options, stdin=scene.glb()).stdout


def heard(glb, *options):
    return run_tool("scene-sound", "list", "--json", *options, stdin=glb).report["sounds"]


def mix(glb, *options, seconds=0.5):
    samples, rate = decode_wav(run_tool("scene-sound", "render", "--duration", seconds, *options, stdin=glb).stdout)
    assert samples.shape == (round(seconds * rate), 2)
    return samples


def level(samples):
    """Root mean square, left and right."""
    return np.sqrt((samples ** 2).mean(0))


def pitch(channel, rate=48000):
    return np.argmax(abs(np.fft.rfft(channel))) * rate / len(channel)


def authored(source, on_node=None, kind="positional"):
    """A scene with a sound as another program would write it."""
    scene = speaker(extensions={AUDIO: on_node or {"emitter": 0}})
    audio = {"bufferView": scene.view(Path("beep.wav").read_bytes()), "mimeType": "audio/wav"}
    scene.json["extensions"] = {AUDIO: {"audio": [audio], "sources": [{"audio": 0, **source}],
                                        "emitters": [{"type": kind, "gain": 0.5, "sources": [0]}]}}
    return scene


def test_added_audio_is_stored_as_given_and_the_rest_stays(run, examples):
    result = run("scene-sound", "add", examples / "town.glb", "--audio", "beep.wav", "--select", "sails", "-o", "a.glb")
    before, after = Gltf(examples / "town.glb"), Gltf(Path("a.glb"))
    stored = extension(after.json, AUDIO)
    assert after.content(stored["audio"][0]) == Path("beep.wav").read_bytes()
    assert stored["sources"][0]["autoplay"] and stored["emitters"][0]["type"] == "positional"
    assert set(differences(before, after)) == {"/extensions", "/extensionsUsed",
                                               f"/nodes/{before.index('sails')}/extensions"}
    assert khronos_errors(Path("a.glb")) == {}
    assert "MP3" in result.stderr


def compress(name, encoding):
    """Writes a second of the tone through libsndfile."""
    library, samples = ctypes.CDLL("libsndfile.so.1"), tone()
    library.sf_open.restype = ctypes.c_void_p
    write_mode, info = 0x20, (ctypes.c_int * 8)(0, 0, 24000, 1, encoding)
    file = ctypes.c_void_p(library.sf_open(name.encode(), write_mode, info))
    library.sf_write_double(file, samples.ctypes, ctypes.c_int64(len(samples)))
    library.sf_close(file)


@pytest.mark.parametrize("name, encoding, media_type", [("a.ogg", VORBIS, "audio/ogg"), ("A.MP3", MP3, "audio/mpeg")])
def test_compressed_audio_stays_compressed_and_sounds_the_same(name, encoding, media_type):
    compress(name, encoding)
    glb = add(speaker(), audio=name)
    (stored,) = extension(Gltf(glb).json, AUDIO)["audio"]
    assert (Gltf(glb).content(stored), stored["mimeType"]) == (Path(name).read_bytes(), media_type)
    assert pitch(mix(glb)[:, 0]) == 440 and level(mix(glb)) == approx(level(mix(add(speaker()))), rel=0.05)


def test_audio_that_breaks_off_in_garbage_is_refused(run):
    compress("a.mp3", MP3)
    whole = Path("a.mp3").read_bytes()
    Path("a.mp3").write_bytes(whole[:len(whole) // 2] + b"x" * 4000 + whole[len(whole) // 2:])
    assert "damaged after" in run("scene-sound", "add", "--audio", "a.mp3", stdin=speaker().glb(), status=2).error


def test_an_mp3_that_is_cut_short_lasts_as_long_as_it_sounds(run):
    compress("a.mp3", MP3)
    whole = Path("a.mp3").read_bytes()
    Path("a.mp3").write_bytes(whole[:len(whole) * 2 // 3])
    result = run("scene-sound", "render", stdin=add(speaker(), audio="a.mp3"))
    samples, rate = decode_wav(result.stdout)
    assert len(samples) < 0.8 * rate and level(samples[-1000:]).min() > 0.1
    assert result.stderr == ""


def test_a_second_sound_joins_the_first_and_shares_its_audio(run):
    twice = run("scene-sound", "add", "--audio", "beep.wav", "--select", "speaker", "--gain", 0.25,
                stdin=add(speaker()))
    assert [sound["gain"] for sound in heard(twice.stdout)] == [1, 0.25]
    assert len(extension(twice.gltf.json, AUDIO)["audio"]) == 1


def test_a_root_that_two_scenes_share_sounds_in_only_one():
    scene = speaker()
    scene.add("scenes", nodes=[0])
    glb = add(scene)
    assert (len(heard(glb)), heard(glb, "--scene", 1)) == (1, [])


@pytest.mark.parametrize("options, distance, gain", [
    ("", 4, 1 / 4),
    ("", 0.5, 1),
    ("", 0, 1),
    ("--gain 3", 2, 3 / 2),
    ("--ref-distance 2 --rolloff 0.5", 10, 2 / (2 + 0.5 * 8)),
    ("--max-distance 5", 50, 1 / 5),
    ("--distance-model exponential --ref-distance 2 --rolloff 2", 6, 1 / 9),
    ("--distance-model linear --max-distance 11", 3.5, 3 / 4),
    ("--distance-model linear --max-distance 11 --rolloff 0.5", 99, 1 / 2),
    ("--distance-model linear --max-distance 11 --rolloff 2", 9, 0)])
def test_gain_follows_the_distance_model_in_the_list_and_in_the_mix(options, distance, gain):
    glb = add(speaker(translation=[0, 0, -distance]), *options.split())
    (sound,) = heard(glb)
    assert (sound["node"], sound["path"]) == (0, "/speaker")
    assert (sound["distance"], sound["gain"]) == approx((distance, gain))
    assert level(mix(glb)) == approx(gain * level(mix(add(speaker()))), rel=0.01)


@pytest.mark.parametrize("degrees, gain", [(0, 1), (29, 1), (45, 0.6), (61, 0.2), (180, 0.2)])
def test_a_cone_fades_evenly_between_its_angles(degrees, gain):
    glb = add(speaker(rotation=turn([0, 1, 0], degrees), scale=[3, 3, 3]), "--cone", "60,120,0.2")
    assert heard(glb, "--microphone", "0,0,-1")[0]["gain"] == approx(gain)


def test_distance_keeps_its_millimetres_at_map_coordinates():
    scene = Builder()
    scene.node("speaker", scene.node("site", translation=[1e7, 0, 1e7], scale=[2, 2, 2]), translation=[1.5, 0, 0])
    assert heard(add(scene), "--microphone", "1e7,4,1e7")[0]["distance"] == approx(5, abs=1e-6)


@pytest.mark.parametrize("x, facing, louder", [(-1, "0,0,-1", 0), (1, "0,0,-1", 1), (1, "0,0,1", 0), (1, "0,-1,0", 1)])
def test_a_sound_to_one_side_is_louder_in_that_ear(x, facing, louder):
    ears = level(mix(add(speaker(translation=[x, 0, 0])), "--facing", facing))
    assert ears[louder] > 4 * ears[1 - louder]


def test_a_camera_places_and_turns_the_listener():
    scene = speaker(translation=[5, 0, -2])
    lens = scene.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 0.1})
    scene.node("ear", camera=lens, translation=[5, 0, 0], rotation=turn([0, 1, 0], 90))
    assert heard(add(scene), "--camera", "ear")[0]["position"] == approx([2, 0, 0])


def test_the_mix_follows_an_animation():
    scene = speaker()
    scene.animate(0, "translation", [0, 1], [[-3, 0, -1], [3, 0, -1]])
    glb = add(scene)
    first, last = (level(half) for half in np.split(mix(glb, seconds=1), 2))
    assert first[0] > 2 * first[1] and last[1] > 2 * last[0]
    assert heard(glb, "--time", 0.5)[0]["distance"] == approx(1)


def test_a_sound_under_a_hidden_node_is_silent(run):
    scene = Builder()
    scene.node("speaker", scene.node("cupboard", extensions=HIDDEN))
    result = run("scene-sound", "render", "--duration", 0.1, stdin=add(scene))
    assert heard(add(scene)) == [] and not decode_wav(result.stdout)[0].any()
    assert "silence" in result.stderr


def test_a_sound_runs_on_while_an_animation_hides_it():
    Path("rising.wav").write_bytes(encode_wav(np.concatenate([tone(300, 0.5), tone(600, 0.5)]), 24000))
    scene = speaker(extensions=HIDDEN)
    pointer = {"KHR_animation_pointer": {"pointer": "/nodes/0/extensions/KHR_node_visibility/visible"}}
    scene.use(*pointer)
    sampler = {"input": scene.accessor([0, 0.5]), "output": scene.accessor([0, 1], "u1"), "interpolation": "STEP"}
    scene.add("animations", samplers=[sampler],
              channels=[{"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}])
    hidden, shown = np.split(mix(add(scene, audio="rising.wav"), seconds=1), 2)
    assert not hidden.any() and pitch(shown[:, 0]) == 600


def test_selectors_choose_what_is_heard():
    scene = speaker()
    scene.node("speaker_2")
    assert [sound["path"] for sound in heard(add(scene), "--exclude", "speaker")] == ["/speaker_2"]


def test_exclude_silences_nothing_but_its_branches(run):
    scene = speaker()
    scene.node("speaker_2", parent=0)
    glb = run("scene-sound", "add", "--audio", "beep.wav", "--global", stdin=add(scene)).stdout
    assert [sound["path"] for sound in heard(glb, "--exclude", "speaker_2")] == [None, "/speaker"]
    assert [sound["path"] for sound in heard(glb, "--select", "speaker", "--exclude", "speaker_2")] == ["/speaker"]


def test_only_a_loop_outlasts_its_audio():
    once, looped = add(speaker()), add(speaker(), "--loop")
    assert not mix(once, seconds=1.5)[-20000:].any() and heard(once, "--time", 1.5) == []
    assert level(mix(looped, "--time", 7.25)) == approx(level(mix(once)), rel=0.02)


def test_without_a_duration_every_sound_plays_once(run):
    samples, rate = decode_wav(run("scene-sound", "render", stdin=add(speaker())).stdout)
    assert len(samples) == rate and pitch(samples[:, 0]) == 440


def test_stereo_stays_stereo_when_global_and_is_placed_when_positional(run):
    Path("left.wav").write_bytes(encode_wav(np.stack([tone(), 0 * tone()], 1), 24000))
    music = run("scene-sound", "add", "--audio", "left.wav", "--global", stdin=speaker().glb()).stdout
    assert level(mix(music, "--microphone", "99,0,0")) == approx([0.5 / 2 ** 0.5, 0], abs=0.005)
    assert [(sound["node"], sound["distance"]) for sound in heard(music)] == [(None, None)]
    left, right = level(mix(add(speaker(translation=[1, 0, 0]), audio="left.wav")))
    assert right > 4 * left


def test_a_mix_that_would_distort_is_turned_down_whole(run):
    result = run("scene-sound", "render", stdin=add(speaker(), "--gain", 10))
    assert level(decode_wav(result.stdout)[0]) == approx([0.5 ** 0.5] * 2, rel=0.02)
    assert "turned down" in result.stderr


@pytest.mark.parametrize("on_node", [{"emitter": 0}, {"emitters": [0]}])
@pytest.mark.parametrize("autoplay", ["autoplay", "autoPlay"])
def test_each_draft_of_the_extension_is_read(on_node, autoplay):
    assert [sound["gain"] for sound in heard(authored({autoplay: True, "gain": 0.5}, on_node).glb())] == [0.25]


def test_the_playback_rate_changes_the_pitch():
    assert pitch(mix(authored({"autoplay": True, "playbackRate": 2}).glb())[:, 0]) == 880


def test_a_sound_without_autoplay_waits(run):
    glb = authored({}).glb()
    assert "--start-all" in run("scene-sound", "list", stdin=glb).stderr
    assert (heard(glb), len(heard(glb, "--start-all"))) == ([], 1)


@pytest.mark.parametrize("options, named", [
    ("add --audio gone.wav", "gone.wav"),
    ("add --audio text.wav", "not a WAV, Ogg or MP3"),
    ("add --audio cut.wav", "damaged"),
    ("add --audio cut.mp3", "damaged"),
    ("add --audio beep.wav --gain -1", "negative"),
    ("add --audio beep.wav --ref-distance 0", "reference distance"),
    ("add --audio beep.wav --distance-model linear", "--max-distance"),
    ("add --audio beep.wav --cone 90,30", "--cone"),
    ("add --audio beep.wav --global --rolloff 2", "--global"),
    ("list --facing 0,0,0", "--facing"),
    ("list --camera nobody", "nobody"),
    ("render", "--duration"),
    ("render --duration 1e9", "--duration"),
    ("render --duration 1 -o a.mp3", ".wav")])
def test_what_makes_no_sense_is_refused(run, options, named):
    Path("text.wav").write_text("password")
    Path("cut.wav").write_bytes(Path("beep.wav").read_bytes()[:30])
    Path("cut.mp3").write_bytes(b"ID3\4\0\0\0\0\0\0\xff\xfb\x90" + bytes(range(256)) * 8)
    assert named in run("scene-sound", *options.split(), stdin=speaker().glb(), status=2).error


def test_play_sends_the_mix_to_the_device(run):
    # OpenAL Soft's `wave` driver stands in for a card, and writes what it is sent to a file.
    Path("card.conf").write_text("channels=stereo\nsample-type=int16\nfrequency=48000\n[wave]\nfile=card.wav")
    card = os.environ | {"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(Path("card.conf").resolve())}
    glb = add(speaker(translation=[1, 0, 0]))
    run("scene-sound", "play", "--duration", 0.2, stdin=glb, env=card)
    sent = np.frombuffer(Path("card.wav").read_bytes().partition(b"data")[2][4:], "<i2").reshape(-1, 2) / 32767
    assert (sent ** 2).sum(0) == approx((mix(glb, seconds=0.2) ** 2).sum(0), rel=0.05, abs=0.01)


def test_play_says_when_there_is_no_card(run):
    result = run("scene-sound", "play", stdin=add(speaker()), env={"ALSOFT_DRIVERS": "wave"}, status=2)
    assert "no sound card" in result.error


def test_a_real_mp3_is_heard(run, corpus):
    box = corpus / "gltf/BoomBoxAudio/boom_box.gltf"
    assert run("scene-sound", "list", box, "--microphone", "0,0,3", "--json").report["sounds"][0]["gain"] == approx(0.1)
    near, far = (level(mix(b"", box, "--microphone", f"0,0,{z}", seconds=2)) for z in (1, 4))
    assert near.min() > 0.001 and near == approx(4 * far, rel=0.01)
