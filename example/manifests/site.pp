# The letters that begin the certname name the role: web01.example.test is a
# role::web. Any other name gets role::demo, the only one that is safe to apply.
$role = $trusted['certname'] ? {
  /^(base|web|db|cache|peer)[-\d.]/ => $1,
  default                           => 'demo',
}

File { backup => false }
Exec { path => ['/usr/sbin', '/usr/bin', '/sbin', '/bin'] }

node default {
  include "role::${role}"
}
