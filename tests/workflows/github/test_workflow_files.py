"""The generated workflows and action.yml, under whichever of the usual tools are on PATH."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.forge.scenes import FLEET, gate_of, land

ROOT = Path(__file__).parents[3]
ACTION = "acme/wikigate@" + "a1" * 20


def tool(name):
    return pytest.mark.skipif(not shutil.which(name), reason=f"{name} is not on PATH")


def passes(folder, *command, env=None):
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_workflows_give_only_inputs_that_the_action_has(team):
    team.git("remote", "add", "origin", "https://git.example/acme/wiki")
    team.run("init", "--action", ACTION)
    files = (team.root / ".github/workflows").iterdir()
    jobs = [job for file in files for job in yaml.safe_load(file.read_text())["jobs"].values()]
    steps = [step for job in jobs for step in job["steps"]]
    given = {name for step in steps if step["uses"] == ACTION for name in step["with"]}
    assert (
        {"stage", "handover"}
        < given
        <= {*yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]}
    )
    carried = sum("-artifact@" in step["uses"] for step in steps)
    assert carried == sum("handover" in step["with"] for step in steps)
    # A team's own runner keeps its workspace, and with it the handovers of earlier runs.
    folders = {step["with"].get("handover") or step["with"].get("path") for step in steps} - {None}
    assert all(folder.startswith("${{ runner.temp }}/") for folder in folders)


def test_the_jobs_that_read_sources_fetch_what_lfs_holds(team):
    team.write({".gitattributes": "*.pdf filter=lfs diff=lfs merge=lfs -text\n"})
    team.run("init", "--action", ACTION)
    files = (team.root / ".github/workflows").iterdir()
    jobs = {k: v for file in files for k, v in yaml.safe_load(file.read_text())["jobs"].items()}
    fetching = {name for name, job in jobs.items() if job["steps"][0]["with"].get("lfs")}
    assert fetching == {"plan", "gate"} and jobs["plan"]["steps"][0]["with"]["ref"] == "main"


@tool("actionlint")
@pytest.mark.parametrize("attributes", ["", "*.pdf filter=lfs\n"])
def test_actionlint(team, attributes):
    team.write({".gitattributes": attributes})
    team.run("init", "--action", ACTION)
    passes(team.root, "actionlint")


@tool("zizmor")
def test_zizmor(team):
    team.run("init", "--action", ACTION)
    passes(team.root, "zizmor", "--offline", ".", ROOT / "action.yml")


def stand_ins(folder, store):
    """For the actions that action.yml uses: artifacts go through a folder, and the rest idle."""
    scripts = {
        "actions/upload-artifact": f'cp -r "${{{{ inputs.path }}}}" "{store}"',
        "actions/download-artifact": f'mkdir -p "${{{{ inputs.path }}}}"; mv "{store}" "$_"',
    }
    for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]:
        if name := step.get("uses", "").partition("@")[0]:
            script = {"shell": "bash", "run": scripts.get(name, "true")}
            inputs = {key: {"description": key} for key in step["with"]}
            action = {
                "name": name,
                "inputs": inputs,
                "runs": {"using": "composite", "steps": [script]},
            }
            (folder / name).mkdir(parents=True)
            (folder / name / "action.yml").write_text(yaml.safe_dump(action))
            yield f"--local-repository={step['uses']}={folder / name}"


@tool("act")
def test_act_runs_the_workflow_in_host_mode(hosted, fake, model, tmp_path):
    # The stand-in's address would pass for an Enterprise Server's.
    hosted.git("remote", "rename", "origin", "elsewhere")
    hosted.run("init", "--action", ACTION)
    hosted.git("remote", "rename", "elsewhere", "origin")
    workflow = ".github/workflows/wikigate.yml"
    installed = f"with:\n          python: {sys.executable}\n"
    land(
        hosted,
        {"raw/fleet.md": FLEET, workflow: hosted.read(workflow).replace("with:\n", installed)},
    )
    action = tmp_path / "action"
    for folder in ("pipeline", "schema"):
        shutil.copytree(ROOT / folder, action / folder)
    shutil.copy(ROOT / "action.yml", action)
    options = [
        *stand_ins(tmp_path / "actions", tmp_path / "artifact"),
        f"--local-repository={ACTION}={action}",
        *(f"--env={name}={value}" for name, value in fake.env.items()),
        *(f"--var={name}={model.env[name]}" for name in ("WIKIGATE_MODEL", "OPENAI_BASE_URL")),
        f"--secret=OPENAI_API_KEY={model.env['OPENAI_API_KEY']}",
        f"--secret=GITHUB_TOKEN={fake.token}",
        f"--github-instance={fake.url.removeprefix('http://')}",
        "--platform=ubuntu-latest=-self-hosted",
        "--container-daemon-socket=-",
        "--no-cache-server",
        "--action-offline-mode",
    ]
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "ACT_DISABLE_VERSION_CHECK": "1"}
    passes(hosted.root, "act", "push", *options, env=env)
    assert gate_of(fake, fake.pulls[1]) == "success"
