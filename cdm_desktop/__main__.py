"""cdm-desktop [PROJECT]"""

import multiprocessing
import sys
from contextlib import suppress


def main() -> None:
    # A frozen build starts its workers through this function, and they must not load Qt.
    multiprocessing.freeze_support()
    from cdm_desktop.reports.temporary_folder import clear_abandoned
    from cdm_desktop.storage.trouble_log import keep_log_in, record, users_folder

    keep_log_in(users_folder())
    clear_abandoned()
    try:
        from cdm_desktop.gui.shell.application import run

        sys.exit(run(sys.argv))
    except Exception as error:
        if "--self-test" in sys.argv:  # nobody is there to close a message
            raise
        message = f"CDM Desktop could not start. Your projects are untouched. {record(error)}"
    with suppress(ImportError):  # Qt itself may be what failed
        from cdm_desktop.gui.shell.trouble import say_without_window

        say_without_window(message)
    sys.exit(message)


if __name__ == "__main__":
    main()
