# frozen_string_literal: true

# Every node gets this file. Only those with the class flyloft::patching have the directory, and so the fact.
Facter.add(:flyloft_patching) do
  directory = '/var/lib/flyloft-patching'
  confine { File.directory?(directory) }

  setcode do
    require_relative '../puppet_x/flyloft/node/patch_state'
    FlyloftNode::PatchState.new(directory).value
  end
end
