# With only the scratch node's programs on PATH, no real package manager can be reached.
directory, script = ARGV.shift(2)
ENV.update('PATH' => "#{directory}/bin", 'HOME' => directory, 'TMPDIR' => "#{directory}/tmp")
$stdin.reopen("#{directory}/stdin")
$stderr.reopen("#{directory}/stderr", 'w')
load script
