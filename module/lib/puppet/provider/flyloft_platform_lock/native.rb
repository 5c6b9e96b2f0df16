# frozen_string_literal: true

require_relative '../../../puppet_x/flyloft/node/lock_manifests'
require_relative '../../../puppet_x/flyloft/node/package_lock'

Puppet::Type.type(:flyloft_platform_lock).provide(:native) do
  desc "Uses the system's own package manager and its locks."

  def versions_drift
    lock.version_drift
  end

  def mend_versions
    lock.install
  end

  def locks_drift
    lock.lock_drift(locked?)
  end

  def mend_locks
    locked? ? lock.lock : lock.unlock
  end

  %w[desired observed].each do |kind|
    define_method("#{kind}_drift") do
      FlyloftNode::AtomicFile.read_json(path(kind)) == send(kind) ? [] : ["#{kind}.json is out of date"]
    end

    define_method("mend_#{kind}") { FlyloftNode::AtomicFile.write_json(path(kind), send(kind)) }
  end

  def desired
    FlyloftNode::LockManifests.new(resource[:contract]).desired
  end

  def observed
    FlyloftNode::LockManifests.new(resource[:contract]).observed(lock.observe(locked?))
  end

  def path(kind)
    File.join(resource[:directory], "#{kind}.json")
  end

  def locked?
    resource[:locks] == :locked
  end

  def lock
    @lock ||= FlyloftNode::PackageLock.new(resource[:family], resource[:packages], resource[:directory])
  end
end
