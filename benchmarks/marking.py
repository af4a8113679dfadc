"""Time the marking page in Chromium, on a large simulated class.

python benchmarks/marking.py [ID] [--students 500]
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grading import released, run
from playwright.sync_api import Browser, sync_playwright

from slmcourse._book import find_chromium
from slmcourse._workflows.simulation import (
    hand_in,
    notebook_with,
    simulated_answers,
    simulated_writing,
)

# Presses the keys of one answer, and waits for the frame that shows the next.
NEXT_ANSWER = """async () => {
  const start = performance.now();
  for (const key of ["1", "Enter"]) {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }
  do await new Promise(requestAnimationFrame); while (!document.querySelector("#answer .prose"));
  return performance.now() - start;
}"""


def measure(browser: Browser, address: str) -> str:
    page, started, waits = browser.new_page(), time.perf_counter(), []
    page.goto(address)
    page.wait_for_selector("#answer .prose")
    opening = time.perf_counter() - started
    for _ in range(60):
        page.wait_for_timeout(200)  # far quicker than anyone reads
        waits.append(page.evaluate(NEXT_ANSWER))
    return f"{opening:.2f} s | {statistics.median(waits):.0f} ms | {max(waits):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("id", nargs="?", default="02-logistic", metavar="ID")
    parser.add_argument("--students", type=int, default=500)
    arguments, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        assignment, name = released(Path(folder), arguments.id), arguments.id
        for number in range(arguments.students):
            work = simulated_answers(assignment, rng), simulated_writing(assignment, rng)
            hand_in(assignment, f"simulated-{number:04}", notebook_with(assignment, *work))
        run(assignment.course, "slmcourse", "grade", name)
        browser = playwright.chromium.launch(executable_path=find_chromium())
        print("| page | the command | opening | next answer, median | longest |")
        seconds, _ = run(assignment.course, "slmcourse", "mark", name, "--packets", "alone")
        address = Path(folder, "marking", name, "alone.html").as_uri()
        print(f"| one packet | {seconds:.1f} s | {measure(browser, address)} |")
        command = [sys.executable, "-m", "slmcourse", "mark", name, "--no-browser"]
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            address, seconds = server.stdout.readline().split()[-1], time.perf_counter() - started
            print(f"| `slm mark ID` | {seconds:.1f} s | {measure(browser, address)} |")
            server.terminate()
            server.communicate()


if __name__ == "__main__":
    main()
