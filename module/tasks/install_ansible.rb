#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/ansible'
require_relative '../files/tasks/task'

FlyloftNode::Task.run(__FILE__) { |given| FlyloftNode::Ansible.new(given['install_method']).provide }
