package org.loops.dsl.x86.emit;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.backend.emit.ForeignTypes;
import org.loops.dsl.ir.Type;
import org.loops.dsl.x86.isa.X86Feature;

/** The C types and attributes of GCC and Clang, and the words of Rust, for x86-64. */
public record X86ForeignTypes(boolean windows) implements ForeignTypes {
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
  public String rustAbi() {
    return windows ? "win64" : "C";
  }

  @Override
  public String rustFeature(Feature feature) {
    return feature == X86Feature.BMI1 || feature == X86Feature.PCLMULQDQ
        ? feature.name().toLowerCase(Locale.ROOT)
        : feature.option();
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
