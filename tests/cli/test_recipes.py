"""The recipes in examples/ci do what they say."""
import getpass
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
import yaml
from harness import BIN, Builder, Gltf, box, encode_png, grid, triangles

ENVIRONMENT = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}


def asset(path, shape=box()):
    scene = Builder()
    scene.node("part", mesh=scene.mesh(*shape))
    return scene.write(Path(path))


def call(*command, **environment):
    return subprocess.run([str(word) for word in command], env=ENVIRONMENT | environment, capture_output=True,
                          text=True)


def github_script(workflow):
    return [step["run"] for step in workflow["jobs"]["check"]["steps"]
            if "run" in step and "Install" not in step["name"]]


@pytest.mark.parametrize("name, script", [("github-actions.yml", github_script),
                                          ("gitlab-ci.yml", lambda jobs: jobs["assets"]["script"])])
def test_a_pipeline_passes_until_an_asset_changes_its_look_or_passes_its_budget(run, examples, name, script):
    commands = "\n".join(script(yaml.safe_load((examples / "ci" / name).read_text())))
    shutil.copy(examples / "ci/scene-validate.toml", ".")
    asset("assets/crate.glb")
    asset("assets/terrain/field.glb", grid(1, 200))
    run("scene-render-offscreen", "assets", "--size", "256x256", "--out-dir", "pictures", "--compare", "references",
        "--update")
    assert call("bash", "-ec", commands).returncode == 0
    asset("assets/crate.glb", box(high=(2, 0.5, 0.5)))
    assert call("bash", "-ec", commands).returncode == 1 and Path("differences/crate.png").exists()
    shutil.rmtree("differences")
    asset("assets/crate.glb", grid(1, 200))
    assert call("bash", "-ec", commands).returncode == 1 and not Path("differences").exists()
    assert "80,000 triangles" in Path("report.html").read_text()


def test_the_commit_hook_names_a_staged_asset_that_is_over_budget(examples, tmp_path):
    shutil.copy(examples / "ci/pre-commit-config.yaml", ".pre-commit-config.yaml")
    shutil.copy(examples / "ci/scene-validate.toml", ".")
    call("git", "init")
    outcomes = []
    for name, shape in (("light.glb", box()), ("HEAVY.GLB", grid(1, 200))):
        asset(name, shape)
        call("git", "add", ".pre-commit-config.yaml", name)
        outcomes.append(call("pre-commit", "run", PRE_COMMIT_HOME=str(tmp_path / "cache")))
    assert [done.returncode for done in outcomes] == [0, 1] and "HEAVY.GLB" in outcomes[1].stdout


def test_cmake_rebuilds_only_the_scene_whose_texture_changed(examples):
    shutil.copy(examples / "ci/CMakeLists.txt", ".")
    asset("assets/plain.GLB")
    textured = Builder()
    textured.add("images", uri="wood.png")
    textured.node("part", mesh=textured.mesh(*box()))
    textured.write(Path("assets/props/textured.gltf"))
    texture = Path("assets/props/wood.png")
    texture.write_bytes(encode_png([[[1, 2, 3]]]))
    assert call("cmake", "-GNinja", "-B", "build").returncode == 0
    assert call("ninja", "-C", "build").stdout.count("Generating") == 2
    os.utime(texture, (time.time() + 9,) * 2)
    again = call("ninja", "-C", "build").stdout
    assert "textured.glb" in again and "plain.glb" not in again


@pytest.fixture
def login(tmp_path):
    """An environment in which GNU parallel reaches an sshd of the test's own, on loopback."""
    sshd = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin")
    if not sshd:
        pytest.skip("openssh-server is not installed")
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    for key in ("host", "user"):
        call("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "remote").mkdir()
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "ssh_config").write_text(
        f"Port {port}\nIdentityFile {tmp_path}/user\nIdentitiesOnly yes\n"
        f"UserKnownHostsFile {tmp_path}/known\nBatchMode yes\n")
    (tmp_path / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nAuthorizedKeysFile {tmp_path}/user.pub\n"
        "PidFile none\nStrictModes no\nPasswordAuthentication no\n"
        f"SetEnv PATH={BIN}:/usr/bin:/bin HOME={tmp_path}/remote\n"
        # Without PAM, sshd refuses an account whose password is locked, as root's often is.
        f"UsePAM {'yes' if os.geteuid() == 0 else 'no'}\n")
    with subprocess.Popen([sshd, "-D", "-e", "-f", tmp_path / "sshd_config"], stderr=subprocess.PIPE) as server:
        assert b"listening" in server.stderr.readline()
        yield {"HOME": str(tmp_path), "PARALLEL_SSH": f"ssh -F {tmp_path}/ssh_config"}
        server.terminate()


def test_work_spread_over_ssh_resumes_after_a_failure(examples, login):
    Path("hosts").write_text(f"2/{getpass.getuser()}@127.0.0.1\n")
    asset("assets/a crate.glb")
    broken = asset("assets/props/floor.glb", grid(1, 2))
    broken.write_bytes(broken.read_bytes()[:50])
    first = call(examples / "ci/spread.sh", "hosts", **login)
    assert first.returncode == 1 and "floor.glb: the GLB is cut short" in first.stderr
    assert [path.name for path in Path("compiled").rglob("*.glb")] == ["a crate.glb"]

    Path("compiled/a crate.glb").write_text("done already")
    asset(broken, grid(1, 2))
    assert call(examples / "ci/spread.sh", "hosts", **login).returncode == 0
    assert len(triangles(Gltf(Path("compiled/props/floor.glb")))) == 8
    assert Path("compiled/a crate.glb").read_text() == "done already"
