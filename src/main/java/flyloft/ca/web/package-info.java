/** The routes under /puppet-ca. */
@NullMarked
package flyloft.ca.web;

import org.jspecify.annotations.NullMarked;
