import subprocess

from tests.needs import ROOT, need_program


def test_rules_state_and_words_pass_under_node():
    files = sorted(ROOT.glob("tests/browser/logic/*.test.js"))
    assert files
    run = subprocess.run([need_program("node"), "--test", *files], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
