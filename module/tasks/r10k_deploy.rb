#!/opt/puppetlabs/puppet/bin/ruby
# frozen_string_literal: true

require_relative '../files/tasks/git_ssh'
require_relative '../files/tasks/puppet_agent'
require_relative '../files/tasks/task'

FlyloftNode::Task.run(__FILE__) do |given|
  environment = given['environment']
  r10k = given['r10k_path'] || FlyloftNode::Command.find('r10k', FlyloftNode::PuppetAgent::BIN)
  raise FlyloftNode::Failure, "There is no r10k on PATH or beside Puppet's Ruby. Give 'r10k_path'" unless r10k

  outcome = FlyloftNode::GitSsh.new(given['git_ssh_config'], given['git_ssh_keys']).stage do |variables|
    FlyloftNode::Command.new(variables: variables.merge('GIT_TERMINAL_PROMPT' => '0'), log: $stderr)
                        .try(r10k, 'deploy', 'environment', environment, '--modules', '--verbose=info')
  end
  raise FlyloftNode::Failure.new(outcome.complaint, environment: environment) unless outcome.success?

  { environment: environment, status: 'deployed' }
end
