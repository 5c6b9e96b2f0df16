# A node that changes nothing outside the agent's own directory.
class role::demo {
  include profile::demo
}
