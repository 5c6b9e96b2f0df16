# frozen_string_literal: true

require_relative 'manager'

module FlyloftNode
  module Packages
    # Debian and Ubuntu. A lock is a hold.
    class Apt < Manager
      VARIABLES = { 'DEBIAN_FRONTEND' => 'noninteractive', 'APT_LISTCHANGES_FRONTEND' => 'none' }.freeze
      # Configuration files that were edited stay, and no package goes.
      CHANGE = %w[apt-get -q -y --no-remove -o DPkg::Lock::Timeout=300
                  -o Dpkg::Options::=--force-confdef -o Dpkg::Options::=--force-confold].freeze
      # Inst libc6 [2.36-9] (2.36-9+deb12u7 Debian:12.6/stable, Debian-Security:12/stable-security [amd64])
      STEP = /^(Inst|Conf) ([^\s:]+)\S* (?:\[(\S+)\] )?\((\S+) (.*?) ?\[([^\s\]]+)\]\)/.freeze

      def installed
        rows = @query.run('dpkg-query', '-W', '-f', '${db:Status-Status} ${Package} ${Architecture} ${Version}\n')
        rows.scan(/^(?:installed|triggers-\w+) (\S+) (\S+) (\S+)$/).to_h { |*package, version| [package, version] }
      end

      # Without the option, a repository that cannot be reached is only a warning.
      def refresh
        @change.run('apt-get', '-q', '-o', 'APT::Update::Error-Mode=any', 'update')
      end

      def updates
        lists = @query.run('apt-get', 'indextargets', '--format', '$(FILENAME)', 'Created-By: Packages')
        raise Failure, 'APT has no package lists. Run apt-get update' if lists.strip.empty?

        planned.tap { |found| mark_superseded_fixes(found.reject(&:security)) }
      end

      def upgrade(updates)
        return @change.run(*CHANGE, '--with-new-pkgs', 'upgrade') unless updates

        # Naming a package marks it as wanted for its own sake, which would keep it from autoremove.
        automatic = @query.run('apt-mark', 'showauto', *updates.map { |update| id(update) }).split
        @change.run(*CHANGE, '--only-upgrade', 'install', *updates.map { |update| id(update) })
        @query.run('apt-mark', 'auto', *automatic) unless automatic.empty?
      end

      def install(versions)
        @change.run(*CHANGE, '--allow-downgrades', '--no-install-recommends', 'install',
                    *versions.map { |package| package.compact.join('=') })
      end

      def remove(names)
        @change.run('dpkg', '--remove', *names)
      end

      def locks
        @query.run('apt-mark', 'showhold').split
      end

      def lock(names)
        @change.run('apt-mark', 'hold', *names)
      end

      def unlock(names)
        @change.run('apt-mark', 'unhold', *names)
      end

      # Debian writes the flag for a kernel only where unattended-upgrades is installed.
      def reboot_status
        booted = Time.at(File.read('/proc/stat')[/^btime (\d+)/, 1].to_i)
        new_kernel = Dir['/boot/vmlinu[xz]-*'].any? { |kernel| File.ctime(kernel) > booted }
        new_kernel || File.exist?('/run/reboot-required') ? 'required' : 'not_required'
      end

      def state_files
        ['/var/lib/dpkg/status', '/var/lib/apt/lists/*{Release,Packages}*',
         '/etc/apt/{sources.list,preferences}{,.d/*}', '/run/reboot-required']
      end

      private

      # By each package's first step. One that is only configured was left half installed, and is still pending.
      def planned
        steps = @query.run('apt-get', '-q', '--simulate', 'dist-upgrade').scan(STEP)
        steps.uniq { |step| step.values_at(1, -1) }.map do |step|
          action, name, current, available, origins, arch = step
          next unless current || action == 'Conf'

          suite = origins.split(', ').first.to_s.split('/').last.to_s
          Update.new(name, arch, current || available, available, suite, origins.match?(/security/i))
        end.compact
      end

      def id(update)
        "#{update.name}:#{update.arch}"
      end

      # An ordinary update counts as a security update if one of those lies between it and the installed version.
      def mark_superseded_fixes(updates)
        return if updates.empty?

        policies = @query.run('apt-cache', 'policy', *updates.map { |update| id(update) }).split(/^(?=\S)/)
        fixed = policies.select { |policy| policy.split(/^ \*\*\* /).first.match?(%r{^ +\d+ \S+ \S+-security/}) }
        names = fixed.map { |policy| policy[/\A[^\s:]+/] }
        updates.each { |update| update.security = names.include?(update.name) }
      end
    end
  end
end
