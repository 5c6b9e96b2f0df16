#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/puppet_agent'
require_relative '../files/tasks/task'

FlyloftNode::Task.run(__FILE__) do
  # For one name, puppet config print gives no hash.
  path = FlyloftNode::PuppetAgent.settings('classfile', 'certname').fetch('classfile')
  { classes: File.read(path, encoding: 'bom|utf-8').scrub.split.uniq.sort }
rescue Errno::ENOENT
  { classes: [], note: "There is no #{path}, so the agent has applied no catalog as this user" }
end
