package org.loops.dsl.x86.emit;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.backend.emit.CTypes;
import org.loops.dsl.ir.Type;

/** The C types and attributes of GCC and Clang for x86-64. */
public record X86CTypes(boolean windows) implements CTypes {
  @Override
  public String attribute() {
    return windows ? "__attribute__((ms_abi)) " : "";
  }

  @Override
  public String vectorHeader() {
    return "immintrin.h";
  }

  @Override
  public String vector(int bits) {
    return "__m" + bits + "i";
  }

  @Override
  public Optional<String> obstacle(List<Type> parameters, List<Type.Word> results) {
    if (results.size() > 1 && results.stream().anyMatch(Type::isVector)) {
      return Optional.of("receive a vector beside another result");
    }
    if (windows
        && (parameters.stream().anyMatch(Type::isVector)
            || results.stream().anyMatch(result -> result.bits() == 256))) {
      return Optional.of("pass its vectors in registers under the Windows convention");
    }
    return Optional.empty();
  }
}
