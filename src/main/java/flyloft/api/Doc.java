package flyloft.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes a field, in the OpenAPI document and in the CLI's help. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Doc {
  String value();

  /** The CLI reads it from the terminal or standard input, as other users can see arguments. */
  boolean secret() default false;
}
