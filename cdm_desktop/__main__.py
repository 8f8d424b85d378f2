"""cdm-desktop [PROJECT]"""

import multiprocessing
import sys


def main() -> None:
    # A frozen build starts its workers through this function, and they must not load Qt.
    multiprocessing.freeze_support()
    from cdm_desktop.gui.application import run

    sys.exit(run(sys.argv))


if __name__ == "__main__":
    main()
