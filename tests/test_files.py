import signal
import stat
import subprocess
import sys

import pytest

from xlmr_transfer.files import atomic, output_file

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and signals")

WRITER = """
import sys
from pathlib import Path
from xlmr_transfer.files import output_file

with output_file(Path(sys.argv[1])) as file:
    file.write(b"theirs")
    print(flush=True)
    input()
"""


def half_way_through(path):
    process = subprocess.Popen([sys.executable, "-c", WRITER, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_two_commands_with_one_output_each_write_all_of_their_own(tmp_path):
    other = half_way_through(path := tmp_path / "out")
    with output_file(path) as file:
        file.write(b"mine")
    assert path.read_bytes() == b"mine"
    other.communicate(b"\n")
    assert other.returncode == 0 and path.read_bytes() == b"theirs" and list(tmp_path.iterdir()) == [path]


@posix_only
def test_the_next_writer_in_a_folder_clears_away_what_a_killed_one_left(tmp_path):
    other = half_way_through(tmp_path / "theirs")
    other.kill()
    other.communicate()
    assert other.returncode == -signal.SIGKILL and any(tmp_path.iterdir())
    with output_file(path := tmp_path / "mine"):
        pass
    assert list(tmp_path.iterdir()) == [path]


@posix_only
def test_a_private_file_stays_private_also_as_a_draft_and_a_link_stays_a_link(tmp_path):
    (path := tmp_path / "out").touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    with atomic(link) as draft:
        draft.write_text("new")
        assert mode(draft.parent) == 0o700
    assert link.is_symlink() and path.read_text() == "new" and mode(path) == 0o600


@posix_only
def test_a_folder_and_its_files_keep_their_modes_and_new_ones_get_the_usual(tmp_path):
    (folder := tmp_path / "model").mkdir(0o750)
    (folder / "old").touch(0o600)
    (usual := tmp_path / "usual").touch()
    with atomic(folder, folder=True) as draft:
        (draft / "old").touch()
        (draft / "new").touch()
    assert [mode(folder), mode(folder / "old"), mode(folder / "new")] == [0o750, 0o600, mode(usual)]


def test_the_longest_name_can_be_written(tmp_path):
    with output_file(path := tmp_path / ("n" * 255)) as file:
        file.write(b"text")
    assert path.read_bytes() == b"text"
