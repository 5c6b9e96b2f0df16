# frozen_string_literal: true

require 'open3'

# `puppet node deactivate | status | clean` on a server that has Flyloft in place of PuppetDB's termini.
module FlyloftNodeActions
  # Puppet's own `clean` knows only of the certificate and of files.
  def cleanup(node)
    Puppet.notice(flyloft('deactivate', node, unknown_is_fine: true))
    super
  end

  # The last argument holds the options.
  def named(arguments)
    arguments[0..-2].tap { |names| raise ArgumentError, 'Name at least one node' if names.empty? }
  end

  def flyloft(action, name, unknown_is_fine: false)
    output, status = Open3.capture2e('puppetserver', 'flyloft', 'node', action, '--', name)
    text = output.strip.delete_prefix('Error: ')
    return "Deactivated #{name}" if status.success? && action == 'deactivate'
    return text if status.success? || (unknown_is_fine && text.start_with?('No information is known'))

    raise Puppet::Error, text
  end
end

Puppet::Face.define(:node, '0.0.1') do
  singleton_class.prepend(FlyloftNodeActions)

  action :deactivate do
    summary 'Hide nodes and their exported resources, until they next run.'
    arguments '<node> [<node> ...]'
    when_invoked { |*arguments| named(arguments).map { |name| flyloft('deactivate', name) }.join("\n") }
  end

  action :status do
    summary 'Show whether nodes are active, and their latest runs.'
    arguments '<node> [<node> ...]'
    when_invoked do |*arguments|
      named(arguments).map { |name| flyloft('status', name, unknown_is_fine: true) }.join("\n\n")
    end
  end
end
