"""File output, terminal output and interrupts."""

import csv
import io
import os
import signal
import stat
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hsn_nb.cli import EXIT_INTERRUPTED, main
from hsn_nb.core import logging as hsn_logging
from hsn_nb.core.file_output import format_csv, open_atomic_writer

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files and signals")


def write_atomically(path, content):
    with open_atomic_writer(path) as file:
        file.write(content)


@posix_only
def test_next_write_deletes_the_temporary_file_of_a_killed_writer(tmp_path):
    code = (
        "import os, pathlib; from hsn_nb.core.file_output import open_atomic_writer\n"
        f"with open_atomic_writer(pathlib.Path({str(tmp_path)!r}, 'a[1].csv')):\n"
        "    os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert len(os.listdir(tmp_path)) == 1
    (tmp_path / "a[1].csv.part").touch()  # another program's file
    write_atomically(tmp_path / "a[1].csv", b"new")
    assert sorted(os.listdir(tmp_path)) == ["a[1].csv", "a[1].csv.part"]


def test_write_keeps_the_temporary_file_of_a_running_writer(tmp_path):
    path = tmp_path / ("é" * 120)  # a temporary name that contained it would be too long
    with open_atomic_writer(path) as file:
        file.write(b"slow")
        write_atomically(path, b"fast")
    assert path.read_bytes() == b"slow"
    assert list(tmp_path.iterdir()) == [path]


@posix_only
def test_write_keeps_symbolic_link_and_permissions(tmp_path):
    target = tmp_path / "target"
    target.touch(mode=0o600)
    link = tmp_path / "link"
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert target.read_bytes() == b"new"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


@posix_only
def test_write_does_not_replace_a_named_pipe(tmp_path):
    path = tmp_path / "pipe"
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(path, b"new")
        assert reader.read() == b"new"
    assert path.is_fifo()


@given(st.lists(st.text('a",\r\n ', min_size=1), min_size=1, max_size=4))
def test_csv_keeps_line_breaks_inside_cells(cells):
    output = format_csv(pd.DataFrame({"text": cells}))
    assert list(csv.reader(io.StringIO(output, newline=""))) == [
        [cell] for cell in ["text", *cells]
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("-0.5", "-0.5"),
        ("+44", "+44"),
        ("-1.5e-12", "-1.5e-12"),
        ("-1+2", "'-1+2"),
        ("\t=A1", "'\t=A1"),
        ("-inf", "'-inf"),
        (2**60 + 1, str(2**60 + 1)),
    ],
)
def test_csv_escapes_formulas_and_keeps_numbers(cell, expected):
    table = pd.DataFrame({"value": [cell, None]}, dtype=object)
    assert format_csv(table).splitlines()[1] == expected


def test_read_writes_carriage_return_and_negative_number_as_csv(run_cli, tmp_path):
    path = tmp_path / "documents.jsonl"
    path.write_text('{"id": "a", "text": "Soil sensors guide irrigation\\r=2+2", "effect": "-0.5"}')
    (row,) = csv.DictReader(io.StringIO(run_cli("read", path, "--format", "csv"), newline=""))
    assert row["text"].endswith("=2+2")
    assert row["effect"] == "-0.5"


def test_messages_have_no_control_characters(run_cli, tmp_path, capsys, caplog):
    path = tmp_path / "header.csv"
    path.write_text("a\x1b[31m,b\n1,2\n")
    message = run_cli("read", path, "--text-column", "z", status=1)
    with pytest.raises(SystemExit):
        main(["read", "--a\x1b[31m"])
    hsn_logging.log_warning("a\x1b[31m")
    for text in [message, capsys.readouterr().err, caplog.messages[-1]]:
        assert "[31m" in text
        assert "\x1b" not in text


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_bar_is_shown_only_on_a_terminal(monkeypatch, is_terminal):
    stderr = io.StringIO()
    stderr.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr(hsn_logging, "PROGRESS_DELAY_SECONDS", 0)
    assert list(hsn_logging.track_progress(range(3), "Counting")) == [0, 1, 2]
    assert ("Counting" in stderr.getvalue()) == is_terminal


@posix_only
def test_interrupt_during_imports_prints_no_traceback():
    code = (
        "import signal, sys; from hsn_nb.cli import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def interrupt_import(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'numpy':\n"
        "        signal.raise_signal(signal.SIGINT)\n"
        "sys.addaudithook(interrupt_import)\n"
        "sys.exit(main(['topics', '--sample']))"
    )
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (EXIT_INTERRUPTED, "")
