import os
import shutil
import subprocess

import pytest

# Each prints the shell's offers for a line. zsh completes only in a terminal, which zpty makes.
SCRIPTS = {
    "bash": """
        eval "$(cairnpack completions bash)"
        COMP_WORDS=($LINE) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _cairnpack cairnpack "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo "${COMPREPLY[@]}"
    """,
    "fish": "cairnpack completions fish | source; complete --do-complete $LINE",
    "zsh": r"""
        zmodload zsh/zpty && zpty own zsh -f
        zpty -w own 'autoload compinit; compinit -u -D; eval "$(cairnpack completions zsh)"'
        zpty -w own 'echo REA""DY' && zpty -r own seen '*READY*'
        zpty -w own "$LINE"$'\t\C-a''echo BE""GIN '$'\C-e'' E""ND' && zpty -r own seen '*END*'
        echo ${seen##*BEGIN}
    """,
}


@pytest.mark.parametrize("shell", SCRIPTS)
@pytest.mark.parametrize(
    ("line", "word"), [("cairnpack sca", "scatter"), ("cairnpack sweep --sch", "--scheduler")]
)
def test_a_shell_completes(shell, line, word, cli, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    path = f"{cli('--version').args[0].parent}{os.pathsep}{os.environ['PATH']}"
    env = {"PATH": path, "HOME": str(tmp_path), "LINE": line, "TERM": "xterm"}
    command = [shell, "-c", SCRIPTS[shell]]
    done = subprocess.run(
        command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60
    )
    assert word in done.stdout.replace("=", " ").split(), done
