# shellcheck shell=bash
# Sourced by both packaging checks, from the project's root.

# shellcheck source=packaging/set-up.sh
source packaging/set-up.sh
install_debian_packages binutils poppler-utils xauth xvfb
version=$(.venv/bin/python -c 'import cdm_desktop; print(cdm_desktop.__version__)')
export version

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

command -v micromamba >/dev/null || fail "micromamba is needed, to fetch packages from conda-forge"

# Judges a bundle's notices by one entry from each source of them.
judge_notices() {
    local title
    for title in "Inside Qt: harfbuzz" "Inside Qt: TinyCBOR" "Inside python-calamine: quick-xml" numpy; do
        grep -q "^$title" "$1/_internal/NOTICES.txt" || fail "the notices lack $title"
    done
}

# Judges the folder that a self-test wrote, by its own verdict and with a PDF reader that is not ours.
judge_self_test() {
    cat "$1/self-test.json"
    echo
    grep -q '"passed": true' "$1/self-test.json" || fail "the self-test did not pass"
    local page
    page=$(find "$1/reports/families" -name '*Chloé Murphy*.pdf')
    [[ $(pdftotext "$page" -) == *"Chloé Murphy"* ]] || fail "a family page lacks its text"
}
