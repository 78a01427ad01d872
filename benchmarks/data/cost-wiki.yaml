# What the six pages hold before the source arrives. Written by a model.
Halden Foods:
  - Halden Foods is a Norwegian maker of chilled ready meals.
  - Halden Foods was founded in 1974 by the Lunde family.
  - Halden Foods supplied 585 shops in Norway and Sweden in 2025.
  - Halden Foods has kitchens in Halden and Karlstad.
  - Halden Foods spent €16.9 million on distribution in 2025.
  - Halden Foods employs about 900 people, most of them in its kitchens.
  - Halden Foods sold its fleet of trucks in 2017.
  - The operations board of Halden Foods meets four times a year.
  - Halden Foods launched a range of vegetarian meals in 2023.
  - Maria Lopez has been the finance director of Halden Foods since 2021.
Northwind Freight:
  - Northwind Freight is a road carrier based in Bergen.
  - Northwind Freight operates 1,200 trucks from nine depots in Scandinavia.
  - Northwind Freight completed 98.8% of deliveries on time in 2025.
  - Peter Aas is Northwind Freight's account director for Halden Foods.
  - Northwind Freight tested four electric trucks in Oslo in 2024.
  - Northwind Freight carries chilled goods, dry goods and parcels.
  - Northwind Freight had revenue of €310 million in 2025.
  - Northwind Freight trains its drivers at a school in Voss.
  - Northwind Freight is owned by a pension fund and its own managers.
  - Northwind Freight tracks every trailer by satellite.
Master services agreement:
  - The master services agreement is the contract between Halden Foods and Northwind Freight.
  - The master services agreement was signed on 4 March 2026 for three years.
  - Either party may end the master services agreement with 90 days' written notice.
  - The master services agreement sets a base rate of €61 per pallet.
  - The carrier must complete 98.5% of deliveries on time under the master services agreement.
  - The master services agreement does not cover frozen goods.
  - Invoices under the master services agreement are payable within 30 days.
  - The master services agreement is governed by Norwegian law.
  - The carrier must insure all goods in its care for their full value.
  - Prices under the master services agreement are reviewed each January.
Bergen depot:
  - The Bergen depot is Northwind Freight's main site on the west coast.
  - The Bergen depot opened in 2011.
  - The Bergen depot has fourteen loading docks.
  - The Bergen depot employed 96 people in 2025.
  - The cold store at the Bergen depot holds 1,100 pallets.
  - The Bergen depot passed a food safety inspection in March 2025.
  - The Bergen depot is open around the clock except on public holidays.
  - Solar panels supply a fifth of the Bergen depot's electricity.
  - The yard of the Bergen depot has room for 45 trailers.
  - A flood closed the Bergen depot for two days in 2022.
Cold chain:
  - The cold chain is the unbroken refrigeration of goods from kitchen to shop.
  - Chilled goods must be kept between 0 °C and 4 °C.
  - Trailers recorded their temperature on paper charts until 2025.
  - Trailers must be cooled for 20 minutes before they are loaded.
  - The quality manager is responsible for the cold chain policy.
  - Shops check the temperature of each delivery with a probe.
  - Eleven loads were destroyed after cold chain failures in 2025.
  - Drivers receive cold chain training when they are hired.
  - Refrigeration units are serviced every six months.
  - The cold chain policy was last revised in 2024.
Fuel surcharge:
  - The fuel surcharge is an addition to the base rate that follows the price of diesel.
  - The fuel surcharge is recalculated each month.
  - The fuel surcharge applies when diesel costs more than €1.60 a litre.
  - The fuel surcharge has no upper limit.
  - The fuel surcharge cost €1.07 million in 2025.
  - The fuel surcharge is shown on a separate line of each invoice.
  - The fuel surcharge was introduced in 2019.
  - The finance team checks the fuel surcharge once a year.
  - Ferry fares and road tolls are not part of the fuel surcharge.
  - Regional hauliers include fuel in their fixed prices.
