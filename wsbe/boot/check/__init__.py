"""`wsbe check`: tries the classic faults on an OS that is ready, and names those that it has.

A *probe* tries one fault. This is its way from a snapshot to a verdict:

1. `checkup.py` has `screen/` find the cursor and take it to the middle of the screen, where a
   snapshot is taken. With that it makes the `Subject` that every probe gets.
2. A probe's judge, in `probes/`, makes up some input and a twin that lacks the one thing in
   question. The `Cursor` runs each as a trial from the snapshot, and says where it has ended.
3. The judge returns a `Fault` if the two differ as they should not, or else None. It raises
   `CannotTell` if it has seen neither. A trial that the OS does not survive raises `Crash`.
4. `_run_probe` in `checkup.py` makes a verdict of that. A fault counts only if it shows again with
   other timing, and becomes `unknown` if an earlier probe's fault explains it.

An OS that dies is known by several names on that way. The machine raises `OSStopped`, a trial keeps
that as a `Failure`, `Trials` raises it again as a `Crash`, and the probe returns it in a `Fault`.

The keyboard's probes need no cursor, and start where the OS was ready. The machine's probes have
`boots.py` boot the OS again on odd hardware, and compare what comes of that with the plain boot.

`../cores.py` shares both kinds among the cores. `report.py` puts the results into words, and
`evidence.py` saves a picture and a trace of each finding.
"""
