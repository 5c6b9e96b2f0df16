/** What a site's own key models are built against. It names no type but the JDK's and its own. */
package flyloft.hiera.plugin;
