# frozen_string_literal: true

Puppet::Type.type(:flyloft_platform_lock).provide(:native) do
  desc "Uses the system's own package manager and its locks."

  def drift(property)
    case property
    when :versions then lock.version_drift
    when :locks then lock.lock_drift(locked?)
    else manifests.drift(document(property))
    end
  end

  def mend(property)
    case property
    when :versions then lock.install
    when :locks then locked? ? lock.lock : lock.unlock
    else manifests.write(document(property))
    end
  end

  def locked?
    resource[:locks] == :locked
  end

  def document(kind)
    kind == :desired ? manifests.desired : manifests.observed(lock.observe(locked?))
  end

  # Required only here, as Puppet Server loads this file too.
  def lock
    require_relative '../../../puppet_x/flyloft/node/package_lock'
    FlyloftNode::PackageLock.new(resource[:family], resource[:packages], resource[:directory])
  end

  def manifests
    require_relative '../../../puppet_x/flyloft/node/lock_manifests'
    FlyloftNode::LockManifests.new(resource[:directory], resource[:contract])
  end
end
