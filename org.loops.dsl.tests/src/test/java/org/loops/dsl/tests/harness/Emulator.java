package org.loops.dsl.tests.harness;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.loops.dsl.driver.Processor;

/**
 * Runs the code of a 32-bit processor under QEMU, with Debian's cross compilers.
 *
 * @param arch as {@code -arch} has it
 */
public record Emulator(String arch, String compiler, String options, String qemu) {
  /** QEMU's user mode has no Cortex-M, so the assembler alone holds the code to that processor. */
  private static final List<Emulator> ALL =
      List.of(
          new Emulator(
              "riscv",
              "riscv64-linux-gnu-gcc",
              "-march=rv32im -mabi=ilp32 -mno-relax -Wl,--no-relax",
              "qemu-riscv32"),
          new Emulator(
              "arm-m4",
              "arm-linux-gnueabihf-gcc",
              "-mcpu=cortex-m4 -mthumb -mfloat-abi=soft",
              "qemu-arm -cpu cortex-a7"));

  private static final String FREESTANDING =
      "-O1 -Wall -Werror -ffreestanding -nostdlib -static -fno-pie -no-pie -Wa,--fatal-warnings -Wl,-z,noexecstack";

  private static final String GDB = "gdb-multiarch";
  private static final Path HARNESS = Tools.RESOURCES.resolve("harness");
  private static final Map<Emulator, Path> RUNNERS = new ConcurrentHashMap<>();

  /** The names of loopc's 32-bit targets. */
  public static List<String> targets() {
    return Stream.of(Processor.values())
        .filter(each -> each != Processor.X86_64)
        .map(String::valueOf)
        .toList();
  }

  /** Has the test reported as skipped if the tools are missing. */
  public static Emulator of(String arch) {
    Emulator emulator =
        ALL.stream().filter(each -> each.arch.equals(arch)).findFirst().orElseThrow();
    for (String tool : List.of(emulator.compiler, Directives.words(emulator.qemu).get(0))) {
      assumeTrue(Tools.isInstalled(tool), tool + " is not installed");
    }
    return emulator;
  }

  /** The command that serves calls of these functions, each under its place in the list. */
  List<String> runner(String assembly, List<String> symbols) {
    StringBuilder table = new StringBuilder(".data\n.p2align 2\n.globl functions\nfunctions:\n");
    // A function with an error has no code.
    symbols.forEach(symbol -> table.append(".weak %1$s\n.word %1$s\n".formatted(symbol)));
    return command(
        assembly,
        Tools.write(Tools.directory().resolve("table.s"), table.toString()),
        RUNNERS.computeIfAbsent(this, Emulator::buildRunner));
  }

  /** Runs a C file that starts at {@code _start}, and may use {@code system_call}. */
  public Tools.Finished run(String assembly, Path driver) {
    return Tools.run(command(assembly, driver, HARNESS.resolve(arch + ".s")).toArray());
  }

  /** The same under gdb, which is given these commands. Gives what gdb prints. */
  public String debug(String assembly, Path driver, String... commands)
      throws IOException, InterruptedException {
    assumeTrue(Tools.isInstalled(GDB), GDB + " is not installed");
    List<String> run = command(assembly, driver, HARNESS.resolve(arch + ".s"));
    Path socket = Tools.directory().resolve("gdb");
    ProcessBuilder stopped = new ProcessBuilder(run).redirectErrorStream(true);
    stopped.environment().put("QEMU_GDB", socket.toString());
    Process process = stopped.start();
    try {
      while (!Files.exists(socket) && !process.waitFor(20, TimeUnit.MILLISECONDS)) {}
      List<Object> session = new ArrayList<>(List.of(GDB, "-nx", "-batch", Iterables.getLast(run)));
      Lists.asList("target remote " + socket, commands)
          .forEach(each -> session.addAll(List.of("-ex", each)));
      return Tools.succeed(session.toArray());
    } finally {
      process.destroyForcibly();
    }
  }

  private List<String> command(String assembly, Path first, Path second) {
    Path source = Tools.write(Tools.directory().resolve("program.s"), assembly);
    Path program = source.resolveSibling("program");
    compile("-o", program, source, first, second);
    return Stream.concat(Directives.words(qemu).stream(), Stream.of(program.toString())).toList();
  }

  private Path buildRunner() {
    Path object = Tools.directory().resolve("runner.o");
    compile("-r", "-o", object, HARNESS.resolve("emulated.c"), HARNESS.resolve(arch + ".s"));
    return object;
  }

  /** Runs gcc for this processor, without a C library. */
  public void compile(Object... arguments) {
    List<String> command = Directives.words(String.join(" ", compiler, options, FREESTANDING));
    Tools.succeed(Stream.concat(command.stream(), Stream.of(arguments)).toArray());
  }
}
