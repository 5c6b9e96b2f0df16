#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/ansible'
require_relative '../files/tasks/playbook'
require_relative '../files/tasks/task'

FlyloftNode::Task.run(__FILE__) do |given|
  playbook = FlyloftNode::Playbook.new(given)
  ansible = FlyloftNode::Ansible.new(given['install_method'])
  install = begin
    ansible.provide
  rescue FlyloftNode::Failure => e
    raise FlyloftNode::Failure.new(e.message, install: e.result.merge(status: 'failed'), play: { status: 'skipped' })
  end
  play = playbook.run(ansible.command)
  next { install: install, play: play } if play[:status] == 'ok'

  raise FlyloftNode::Failure.new("ansible-playbook exited with #{play[:exit_code]}", install: install, play: play)
end
