# frozen_string_literal: true

# Runs one plan, which it reads from standard input. Usage: ruby supervisor.rb RUN_DIRECTORY

require 'etc'
require_relative 'run'

module FlyloftAgent
  # Keeps a run's time limit and output in a process of its own, which outlives the agent.
  class Supervisor
    POLL = 0.1
    # From TERM to KILL.
    GRACE = 5
    # A daemon that the job has started may hold its pipes open for good.
    LINGER = 2

    def initialize(run, plan)
      @run = run
      @plan = plan
      @room = plan.fetch('most_output')
      @writing = Mutex.new
    end

    def supervise
      copiers = start
      reason = wait
      end_group if reason
      copiers.each { |copier| copier.join(LINGER) }
      @writing.lock
      state, message = reason || outcome
      @run.finish(state, message, exit_code: @status.exitstatus, cut: @room.negative?)
    end

    private

    def start
      input, stdout, stderr = Array.new(3) { IO.pipe }
      @pid = fork { become_job(in: input.first, out: stdout.last, err: stderr.last) }
      [input.first, stdout.last, stderr.last].each(&:close)
      Thread.new { feed(input.last) }
      [Thread.new { copy(stdout.first, 'stdout') }, Thread.new { copy(stderr.first, 'stderr') }]
    end

    def become_job(streams)
      Process.setpgid(0, 0)
      become(Etc.getpwnam(@plan.fetch('user'))) if Process.euid.zero?
      program, *arguments = @plan.fetch('command')
      # The pair keeps Ruby from giving a lone word to a shell.
      exec(@plan.fetch('variables'), [program, program], *arguments,
           streams.merge(unsetenv_others: true, close_others: true, chdir: '/', umask: 0o022))
    rescue StandardError => e
      streams[:err].puts("flyloft-agent: #{e.message}")
      exit!(127)
    end

    def become(account)
      Process.initgroups(account.name, account.gid)
      Process::GID.change_privilege(account.gid)
      Process::UID.change_privilege(account.uid)
    end

    def feed(pipe)
      pipe.write(@plan.fetch('input'))
      pipe.close
    rescue Errno::EPIPE
      nil
    end

    # Past the limit it reads on, so that the job never blocks.
    def copy(pipe, stream)
      File.open(@run.file(stream), 'wb', 0o600) do |file|
        loop do
          bytes = pipe.readpartial(65_536)
          @writing.synchronize { keep(file, bytes) }
        end
      end
    rescue EOFError
      nil
    end

    def keep(file, bytes)
      file.syswrite(bytes.byteslice(0, @room)) if @room.positive?
      @room -= bytes.bytesize
    rescue Errno::ENOSPC, Errno::EDQUOT
      @room = -1
    end

    # Why the job has to be ended, or nil once it has ended by itself.
    def wait
      deadline = FlyloftAgent.now + @plan.fetch('time_limit')
      until reaped?
        return ['cancelled', 'It was stopped while running'] if @run.cancelled?
        return ['timeout', "It ran for more than #{@plan['time_limit']} seconds"] if FlyloftAgent.now > deadline

        sleep POLL
      end
    end

    def reaped?
      @status ||= Process.wait2(@pid, Process::WNOHANG)&.last
      !@status.nil?
    end

    def end_group
      # A job that is cancelled at once may not have made its group yet.
      sleep POLL until signal('TERM') || reaped?
      deadline = FlyloftAgent.now + GRACE
      sleep POLL while FlyloftAgent.now < deadline && (!reaped? || signal(0))
      signal('KILL')
      Process.kill('KILL', @pid) unless reaped?
      sleep POLL until reaped?
    end

    def signal(name)
      Process.kill(name, -@pid)
    rescue Errno::ESRCH
      false
    end

    def outcome
      return ['failed', "It was ended by signal #{@status.termsig}"] if @status.signaled?
      return ['succeeded', ''] if @plan.fetch('success').include?(@status.exitstatus)

      ['failed', "It exited with #{@status.exitstatus}"]
    end
  end
end

Process.setsid
plan = JSON.parse($stdin.read.force_encoding('UTF-8'))
FlyloftAgent::Supervisor.new(FlyloftAgent::Run.new(ARGV.fetch(0)), plan).supervise
