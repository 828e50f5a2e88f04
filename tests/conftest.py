import os
import signal
import tempfile

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# What wsbe caches must neither come from the user's home nor stay there. Workers inherit this
# folder, and so share what any of them has built.
if "WSBE_TEST_BUILDS" not in os.environ:
    _cache = tempfile.TemporaryDirectory(prefix="wsbe-test-cache-")
    os.environ["XDG_CACHE_HOME"] = os.environ["WSBE_TEST_BUILDS"] = _cache.name

# `nohup make test &` ignores these signals, and so would each wsbe that a test sends one to.
# A handler that does nothing shields the tests as well, but is not passed on to programs.
for _number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
    if signal.getsignal(_number) is signal.SIG_IGN:
        signal.signal(_number, lambda *_: None)

# Other people's recordings stay outside the project, in the folder that WSBE_SHARED names.
collect_ignore_glob = [] if os.environ.get("WSBE_SHARED") else ["*test_shared_*.py"]


def pytest_sessionfinish(session):
    """CI has every tool, so there a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("WSBE_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = 1
