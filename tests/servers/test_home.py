import pytest

from support.endpoint import call, results_in
from support.examples import copy_example, home_devices


def repeat_results(request):
    return " ".join(results_in(request))


@pytest.fixture
def job(project):
    return copy_example(project, "smart_home.yaml", scripted=["confirm"])


@pytest.mark.usefixtures("forked_python")
def test_the_devices_keep_their_state_from_one_run_to_the_next(project, model):
    home = {"home": {"module": "mcprun_servers.home", "args": ["out/home.json"], "writes": "allow"}}
    for calls in [call("open_curtains"), call("set_lights", power="on")], [call("close_curtains")]:
        model.script(calls, repeat_results)
        assert project.run(servers=home).code == 0
    assert home_devices(project) == {"air_conditioner_degrees": 28, "curtains": "closed", "lights": "on"}


def test_a_temperature_outside_the_jobs_range_waits(project, job):
    ran = project.command(job, "--var", "degrees=16", "--json")
    assert (ran.code, ran.statuses) == (3, {"morning": "waiting", "confirm": "pending"})
    assert home_devices(project) == {"air_conditioner_degrees": 28, "curtains": "open", "lights": "off"}


@pytest.mark.usefixtures("forked_python")
def test_another_temperature_can_be_given_on_the_command_line(project, model, job):
    model.script("It is 22 degrees, and the curtains are open.")
    assert project.command(job, "--var", "degrees=22").code == 0
    assert home_devices(project)["air_conditioner_degrees"] == 22
