# frozen_string_literal: true

require_relative 'rpm'

module FlyloftNode
  module Packages
    # The Red Hat family. A lock is an entry of the versionlock plugin.
    class Dnf < Rpm
      PLUGIN = 'dnf-command(versionlock)'
      # A repository that is skipped would make the node look up to date.
      STRICT = '--setopt=*.skip_if_unavailable=0'

      def refresh
        @change.run(name, '-q', 'clean', 'expire-cache')
        @change.run(name, '-y', STRICT, 'makecache')
      end

      def updates
        current = installed
        fixes = offers('--security').map(&:first)
        offers.map do |package, arch, version, repo|
          Update.new(package, arch, current.fetch([package, arch], ''), plain(version), repo, fixes.include?(package))
        end
      end

      def upgrade(updates)
        @change.run(name, '-y', 'upgrade', *updates&.map { |update| "#{update.name}.#{update.arch}" })
      end

      def install(versions)
        @change.run(name, '-y', 'install', *specifications(versions))
      end

      def locks
        entries.map(&:first).uniq
      end

      def held
        (entries & versions.to_a).map(&:first)
      end

      def lock(names)
        install(self.class::PLUGIN => nil) unless @query.try(name, '-q', '-C', 'versionlock', 'list').success?
        @change.run(name, '-q', 'versionlock', 'add', *names)
      end

      def unlock(names)
        @change.run(name, '-q', 'versionlock', 'delete', *names)
      end

      # Status 1 is also that of a missing plugin, so the words count too.
      def reboot_status
        words = Command.find('needs-restarting') ? ['needs-restarting'] : [name, '-C', 'needs-restarting']
        answer = @query.try(*words, '-r')
        return 'not_required' if answer.success?

        answer.stdout.include?('Reboot is required') ? 'required' : 'unknown'
      end

      def state_files
        super + ['/var/cache/{dnf,libdnf5}/*/repodata/repomd.xml', '/var/cache/yum/*/*/*/repomd.xml',
                 '/etc/yum.repos.d/*', '/etc/{dnf,dnf/plugins,yum/pluginconf.d}/versionlock.*']
      end

      private

      def specifications(versions)
        versions.map { |package| package.compact.join('-') }
      end

      # Status 100 says that there are some. A long row goes on in an indented line.
      def offers(*options)
        table = @query.try(name, '-q', '-C', STRICT, *options, 'check-update').expect(0, 100).stdout
        table.split(/^Obsoleting/).first.to_s.gsub(/\n +/, ' ').scan(/^(\S+)\.(\w+) +(\S+-\S+) +(\S+) *$/)
      end

      # Names and versions, which DNF 4, Yum and DNF 5 each list in their own way. Without the plugin there are none.
      def entries
        list = @query.try(name, '-q', '-C', 'versionlock', 'list').stdout
        pairs = list.scan(/^([^\s:!]+)-(\d+:[^\s-]+-[^\s-]+)\.\*$/) +
                list.scan(/^(\d+:)(\S+)-([^\s-]+-[^\s-]+)\.\*$/).map { |epoch, entry, rest| [entry, epoch + rest] } +
                list.scan(/^Package name: (\S+)\nevr = (\S+)$/)
        pairs.map { |package, version| [package, plain(version)] }
      end
    end
  end
end
