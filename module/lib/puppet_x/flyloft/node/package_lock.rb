# frozen_string_literal: true

require_relative 'packages'
require_relative 'packages/msi'

module FlyloftNode
  # Holds some packages at exact versions, and sees that others are there in any version.
  class PackageLock
    # +packages+ each have a name, and an evr if they are locked.
    def initialize(family, packages, directory)
      @manager = family == 'windows' ? Packages::Msi.new(packages.first, directory) : Packages.manager(family)
      @wanted = packages.to_h { |package| [package.fetch('name'), package['evr'] && @manager.plain(package['evr'])] }
      @lockable = family == 'windows' ? [] : @wanted.compact.keys
    end

    # How the installed packages differ from the wanted ones, in words.
    def version_drift
      now = @manager.versions
      differing(now).map { |name, version| "#{name} is #{now[name] || 'absent'}, not #{version || 'installed'}" }
    end

    def lock_drift(locked)
      names = locked ? @lockable - @manager.held : @lockable & @manager.locks
      names.map { |name| "#{name} is #{locked ? 'not locked' : 'locked'}" }
    end

    # Whatever happens, what was locked is locked again.
    def install
      @manager.refresh
      was_locked = unlock
      # All exact versions are named, so that no dependency moves one that is already right.
      return if @manager.install(differing(@manager.versions).merge(@wanted.compact)) == :later

      drift = version_drift
      raise Failure, "#{@manager.name} reported success, but #{drift.join('; ')}" unless drift.empty?
    ensure
      lock(was_locked) if was_locked
    end

    def lock(names = @lockable)
      loose = (names & @manager.versions.keys) - @manager.held
      unlock(loose)
      @manager.lock(loose) unless loose.empty?
    end

    # Gives the names that were locked.
    def unlock(names = @lockable)
      (names & @manager.locks).tap { |locked| @manager.unlock(locked) unless locked.empty? }
    end

    def observe(locked)
      now = @manager.versions
      held = @manager.held
      { 'manager' => @manager.name, 'drift' => version_drift + lock_drift(locked),
        'packages' => @wanted.keys.map { |it| { 'name' => it, 'evr' => now[it], 'locked' => held.include?(it) } } }
    end

    private

    def differing(now)
      @wanted.reject { |name, version| version ? now[name] == version : now.key?(name) }
    end
  end
end
