# frozen_string_literal: true

require 'digest'
require 'time'
require_relative 'atomic_file'
require_relative 'packages'

module FlyloftNode
  # The value of the fact flyloft_patching. The package manager is asked only when its files have changed.
  class PatchState
    MOST_PACKAGES = 500
    # Seconds for which an answer is kept, by its status.
    KEPT = { 'ok' => 86_400, 'check_failed' => 3600 }.freeze
    TIMEOUT = 120

    def initialize(directory)
      @file = File.join(directory, 'state.json')
      @now = Time.now
    end

    def value
      @manager = Packages.manager(timeout: TIMEOUT)
      saved = AtomicFile.read_json(@file) || {}
      inputs = digest_of_inputs
      return saved['fact'] if saved['inputs'] == inputs && recent?(saved['at'], saved['fact']['status'])

      dated(check, saved['fact']).tap { |fact| save('inputs' => inputs, 'at' => @now.utc.iso8601, 'fact' => fact) }
    rescue Failure => e
      fact(failed(e), 'unknown')
    end

    private

    def digest_of_inputs
      files = Dir[*@manager.state_files].sort.select { |path| File.exist?(path) }
      stamps = files.map { |path| [path, File.mtime(path).to_r, File.size(path)] }
      Digest::SHA256.hexdigest([File.read('/proc/sys/kernel/random/boot_id'), stamps].join(' '))
    end

    def recent?(time, status)
      (@now - Time.iso8601(time)).between?(0, KEPT.fetch(status))
    end

    # An answer that is the same keeps its date for a day, so that the fact does not change with each look.
    def dated(fact, last)
      return last if last && last == fact.merge(last.slice('last_checked')) && recent?(last['last_checked'], 'ok')

      fact.merge('last_checked' => @now.utc.iso8601)
    end

    def check
      reboot = @manager.reboot_status
      fact(pending(@manager.updates), reboot)
    rescue Failure => e
      fact(failed(e), reboot || 'unknown')
    end

    def pending(updates)
      listed = updates.sort_by { |update| [update.security ? 0 : 1, update.name, update.arch] }.first(MOST_PACKAGES)
      { 'status' => 'ok', 'available' => updates.size, 'security' => updates.count(&:security),
        'package_count' => updates.size, 'truncated' => listed.size < updates.size,
        'repos' => updates.map(&:repo).uniq.sort, 'packages' => listed.map { |it| it.to_h.transform_keys(&:to_s) } }
    end

    # No counts, as a zero would look like a node that is up to date.
    def failed(failure)
      { 'status' => 'check_failed', 'error' => failure.message, 'truncated' => false, 'repos' => [], 'packages' => [] }
    end

    def fact(updates, reboot)
      { 'schema_version' => 2, 'manager' => @manager&.name || 'unknown', 'reboot_status' => reboot,
        'reboot_required' => reboot == 'required' }.merge(updates)
    end

    # Another user than root, or a full disk, still gets the answer.
    def save(state)
      AtomicFile.write_json(@file, state, 0o644)
    rescue SystemCallError
      nil
    end
  end
end
