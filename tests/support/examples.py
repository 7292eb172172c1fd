"""Copies the example jobs into a test's folder, and reads what their servers leave behind."""

import json
import shutil
import sqlite3
from contextlib import closing

import yaml

from support.project import ROOT


def copy_example(project, name, scripted=()):
    """The job as it is shipped, except that the tasks in `scripted` use the scripted model."""
    shutil.copytree(ROOT / "jobs", project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("out"))
    if scripted:
        job = yaml.safe_load(project.read(name))
        tasks = {task["id"]: task for task in job["tasks"]}
        for task in scripted:
            tasks[task]["model"] = dict(project.model)
        project.write(name, yaml.safe_dump(job))
    return project.folder / name


def run_unattended(project, job, *options):
    return project.finish(project.spawn(job, "--json", *options), 600)


def desk_ledger(project):
    with closing(sqlite3.connect(project.folder / "out/desk.db")) as db:
        return db.execute("SELECT order_id, action, cents FROM ledger ORDER BY order_id, id").fetchall()


def home_devices(project):
    return json.loads(project.read("out/home.json"))
