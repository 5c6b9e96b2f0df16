# frozen_string_literal: true

require 'time'
require_relative '../../lib/puppet_x/flyloft/node/packages'
require_relative 'console'

module FlyloftNode
  # Upgrades installed packages, says what changed, and perhaps reboots.
  class Patch
    def initialize(given)
      @given = given
      @ids = given['patch_ids']&.uniq
      @console = Console.new(given) if given['console_url']
      @manager = Packages.manager(log: $stderr)
      @chosen = []
    end

    def run
      before = @manager.installed
      failure = attempt { upgrade }
      result = describe(before, @manager.installed, failure)
      failure ||= attempt { result[:rebooting] = reboot(result[:reboot_status]) }
      result[:status] = 'failed' if failure
      unposted = attempt { @console&.post('/api/v1/patching/results', result.merge(node: @console.certname)) }
      result[:post_error] = unposted.message if unposted
      failure ? raise(Failure.new(failure.message, result)) : result
    end

    private

    def attempt
      yield
      nil
    rescue Failure => e
      e
    end

    def applied
      return 'selected' if @ids

      @given['security_only'] ? 'security' : 'all'
    end

    # The manager only ever gets names that it has offered itself, and never none, which would mean all.
    def upgrade
      @manager.refresh if @given['refresh']
      @chosen = @manager.updates.select { |update| wanted?(update) }
      @manager.upgrade(applied == 'all' ? nil : @chosen) unless @chosen.empty?
    end

    def wanted?(update)
      return (@ids & spellings(update.name, update.arch)).any? if @ids

      update.security || applied == 'all'
    end

    def spellings(name, arch)
      [name, "#{name}:#{arch}", "#{name}.#{arch}"]
    end

    def describe(before, after, failure)
      { status: 'patched', applied: applied, manager: @manager.name, reboot_status: @manager.reboot_status,
        rebooting: false, timestamp: Time.now.utc.iso8601, packages: packages(before, after, failure) + absent(before) }
    end

    def packages(before, after, failure)
      due = @chosen.map { |update| [update.name, update.arch] }
      (before.keys | after.keys | due).sort.map do |key|
        next unless due.include?(key) || before[key] != after[key] || (@ids.to_a & spellings(*key)).any?

        status = status(before[key], after[key], failure && due.include?(key))
        { name: key.first, arch: key.last, before: before[key], after: after[key], status: status }
      end.compact
    end

    # A package that is left half installed has no version.
    def status(before, after, unfinished)
      return unfinished ? 'failed' : 'unchanged' if before == after
      return unfinished ? 'failed' : 'removed' unless after

      before ? 'updated' : 'installed'
    end

    def absent(installed)
      names = @ids.to_a - installed.keys.flat_map { |key| spellings(*key) }
      names.map { |name| { name: name, arch: nil, before: nil, after: nil, status: 'not_installed' } }
    end

    # In a minute, so that the result gets away first.
    def reboot(status)
      wish = @given['reboot']
      return false unless wish == 'always' || ([true, 'if-needed'].include?(wish) && status == 'required')

      Command.new(log: $stderr).run('shutdown', '-r', '+1', 'Rebooting after updates')
      true
    end
  end
end
